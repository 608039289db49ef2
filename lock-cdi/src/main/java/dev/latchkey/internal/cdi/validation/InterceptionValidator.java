package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.method.LockedAnnotationResolver;
import dev.latchkey.internal.cdi.method.LockedMethod;
import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import dev.latchkey.internal.cdi.validation.ProducerValidator.BeanDefinition;
import dev.latchkey.internal.runtime.RuntimeAdapter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Checks that the interceptor sees every call of every class in the {@link LockedClassIndex}. */
public final class InterceptionValidator {
  private final LockedClassIndex index;
  private final RuntimeAdapter runtime;
  private final LockedMethodRegistry methodRegistry;
  private final Consumer<String> errors;

  public InterceptionValidator(
      LockedClassIndex index,
      RuntimeAdapter runtime,
      LockedMethodRegistry methodRegistry,
      Consumer<String> errors) {
    this.index = index;
    this.runtime = runtime;
    this.methodRegistry = methodRegistry;
    this.errors = errors;
  }

  /** Returns, during a Quarkus build, the classes whose bytecode startup must analyze again. */
  static Set<String> findClassesToAnalyze(
      Collection<String> candidateNames, List<Class<?>> lockedClasses) {
    Set<String> names = new TreeSet<>();
    for (Class<?> type : lockedClasses) {
      if (!type.isInterface() && !SelfCallFinder.findSelfCalls(type, true).isEmpty()) {
        names.add(type.getName());
      }
    }
    if (!lockedClasses.isEmpty()) {
      for (Class<?> caller :
          InstantiationValidator.findCallers(LockedClassIndex.loadClasses(candidateNames))) {
        if (!InstantiationValidator.findUnlockedUses(caller, lockedClasses).isEmpty()) {
          names.add(caller.getName());
        }
      }
    }
    return names;
  }

  /** Validates a class whose instances the container intercepts. */
  public void validateInterceptedClass(Class<?> type) {
    if (needsBytecodeAnalysis(type)) {
      SelfInvocationValidator.validateClass(
          type, runtime.interceptsSelfInvocation(), methodRegistry, errors);
    }
    if (!runtime.interceptsPrivateObservers()) {
      validatePrivateObservers(type);
    }
  }

  /**
   * Validates the indexed classes that are not bean classes, and how locked classes are created.
   */
  public void validateIndexedClasses(List<BeanDefinition> beans) {
    validateNonBeans(beans);
    validateUnmanagedInstances(beans);
  }

  /** On Quarkus, the build has found the classes that need analysis, and usually there are none. */
  private void validateUnmanagedInstances(List<BeanDefinition> beans) {
    if (runtime.hasBuildTimeIndex() && index.suspectClassNames().isEmpty()) {
      return;
    }
    List<Class<?>> lockedClasses =
        LockedClassIndex.loadLockedClasses(
            beans.stream()
                .map(BeanDefinition::beanClass)
                .map(Class::getName)
                .distinct()
                .filter(name -> !runtime.hasBuildTimeIndex() || index.classNames().contains(name))
                .toList());
    // An indexed class may be the superclass or the binding of a class that a bean instantiates.
    if (lockedClasses.isEmpty()
        && LockedClassIndex.loadLockedClasses(index.classNames()).isEmpty()) {
      return;
    }
    for (Class<?> caller : findCallers(beans)) {
      if (needsBytecodeAnalysis(caller)) {
        InstantiationValidator.findUnlockedUses(caller, lockedClasses).forEach(errors);
      }
    }
  }

  private boolean needsBytecodeAnalysis(Class<?> type) {
    return !runtime.hasBuildTimeIndex() || index.suspectClassNames().contains(type.getName());
  }

  private Set<Class<?>> findCallers(List<BeanDefinition> beans) {
    List<Class<?>> classes = new ArrayList<>(LockedClassIndex.loadClasses(index.classNames()));
    beans.forEach(bean -> classes.add(bean.beanClass()));
    return InstantiationValidator.findCallers(classes);
  }

  private void validateNonBeans(List<BeanDefinition> beans) {
    Set<String> nonBeanNames = new LinkedHashSet<>(index.classNames());
    Set<Class<?>> managed = new HashSet<>();
    for (BeanDefinition bean : beans) {
      nonBeanNames.remove(bean.beanClass().getName());
      managed.add(bean.beanClass());
    }
    List<Class<?>> instantiationTargets = new ArrayList<>();
    if (!runtime.createsComponentsAsBeans()) {
      // Jersey creates a sub-resource without CDI unless the locator returns an injected one.
      LockedClassIndex.loadLockedClasses(index.classNames()).stream()
          .filter(type -> managed.contains(type) && ComponentTypes.isSubResource(type))
          .forEach(instantiationTargets::add);
    }
    List<Class<?>> nonBeans = LockedClassIndex.loadLockedClasses(nonBeanNames);
    if (nonBeans.isEmpty() && instantiationTargets.isEmpty()) {
      return;
    }
    Set<Class<?>> produced = ProducerValidator.findInterceptedClasses(beans);
    List<Class<?>> notIntercepted = new ArrayList<>();
    for (Class<?> type : nonBeans) {
      if (!type.isInterface() && (produced.contains(type) || isComponent(type))) {
        new BeanClassValidator(type, errors).validateMethods(methodRegistry);
        validateInterceptedClass(type);
        managed.add(type);
        continue;
      }
      notIntercepted.add(type);
      if (beans.stream().anyMatch(bean -> bean.types().contains(type))) {
        managed.add(type); // A supertype of a bean, or a type that ProducerValidator has validated.
      } else if (ComponentTypes.isDeclaredAsBean(type) && !ComponentTypes.isVetoed(type)) {
        // Unused or disabled: the container never calls it, and only `new` can make an instance.
        managed.add(type);
        instantiationTargets.add(type);
      }
    }
    notIntercepted.forEach(type -> NonBeanValidator.validateClass(type, managed, errors));
    instantiationTargets.removeAll(produced);
    if (!instantiationTargets.isEmpty()) {
      Set<Class<?>> callers = findCallers(beans);
      callers.removeAll(instantiationTargets);
      for (Class<?> caller : callers) {
        InstantiationValidator.findInstantiations(
                caller, instantiationTargets, runtime.createsComponentsAsBeans())
            .forEach(errors);
      }
    }
  }

  /** Returns whether the runtime intercepts {@code type} although it is not a bean. */
  private boolean isComponent(Class<?> type) {
    return !runtime.createsComponentsAsBeans()
        && !Modifier.isAbstract(type.getModifiers())
        && ComponentTypes.isJakartaComponent(type);
  }

  /** Weld applies a class-level annotation to a private observer method, but Quarkus does not. */
  private void validatePrivateObservers(Class<?> beanClass) {
    if (LockedAnnotationResolver.findOnClass(beanClass).isEmpty()) {
      return;
    }
    for (Class<?> type : TypeHierarchy.findNonJdkSupertypes(beanClass)) {
      for (Method method : type.getDeclaredMethods()) {
        if (Modifier.isPrivate(method.getModifiers())
            && BeanClassValidator.isLocked(beanClass, method)) {
          errors.accept(
              "@Locked on "
                  + LockedMethod.formatMethodName(beanClass, method)
                  + ": Quarkus does not intercept a private observer method, so it would run"
                  + " without the lock of its class. Make the method package-private.");
        }
      }
    }
  }
}
