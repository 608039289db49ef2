package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.method.LockedAnnotationResolver;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The application's classes that a scan of its archives found, including those that are not beans.
 *
 * @param classNames the classes with {@code @Locked}, and web components that may inherit it or
 *     instantiate a class that has it
 * @param suspectClassNames on Quarkus, the only classes whose bytecode needs analysis at startup
 * @param uninspectedClassNames on Quarkus, the classes that the build could not load
 */
public record LockedClassIndex(
    List<String> classNames, List<String> suspectClassNames, List<String> uninspectedClassNames) {
  static final LockedClassIndex EMPTY = new LockedClassIndex(List.of(), List.of(), List.of());

  /** Returns false if the Quarkus build has shown that {@code beanClass} has no lock. */
  boolean mayHaveLocks(Class<?> beanClass) {
    return classNames.contains(beanClass.getName())
        || uninspectedClassNames.contains(beanClass.getName());
  }

  /** Loads the application's classes among {@code names}, without initializing them. */
  static List<Class<?>> loadClasses(Collection<String> names) {
    return loadMatchingClasses(names, type -> true, name -> {});
  }

  /** Loads the application's classes among {@code names} that declare or inherit a lock. */
  static List<Class<?>> loadLockedClasses(Collection<String> names) {
    return loadMatchingClasses(names, LockedAnnotationResolver::hasLocks, name -> {});
  }

  static List<Class<?>> loadMatchingClasses(
      Collection<String> names, Predicate<Class<?>> filter, Consumer<String> onLoadFailure) {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : names) {
      try {
        Class<?> type = Class.forName(name, false, Thread.currentThread().getContextClassLoader());
        if (!FrameworkBeanFilter.isFrameworkType(type) && filter.test(type)) {
          classes.add(type);
        }
      } catch (ClassNotFoundException | LinkageError | TypeNotPresentException e) {
        // A library class may refer to optional dependencies, and Quarkus generates some later.
        onLoadFailure.accept(name);
        System.getLogger(LockedClassIndex.class.getName())
            .log(Level.DEBUG, "Cannot inspect " + name, e);
      }
    }
    return classes;
  }
}
