package dev.latchkey.internal.cdi.validation;

import dev.latchkey.LockResource;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Finds the {@link LockResource} qualifiers on a bean's fields and parameters. */
final class InjectedManagers {
  private InjectedManagers() {}

  static List<String> findManagerNames(Class<?> beanClass) {
    List<String> managerNames = new ArrayList<>();
    for (Class<?> type : TypeHierarchy.findNonJdkSupertypes(beanClass)) {
      for (Field field : type.getDeclaredFields()) {
        addManagerNames(field.getDeclaredAnnotations(), managerNames);
      }
      for (Executable[] executables :
          List.of(type.getDeclaredConstructors(), type.getDeclaredMethods())) {
        for (Executable executable : executables) {
          for (Annotation[] parameterAnnotations : executable.getParameterAnnotations()) {
            addManagerNames(parameterAnnotations, managerNames);
          }
        }
      }
    }
    return managerNames;
  }

  private static void addManagerNames(Annotation[] annotations, List<String> managerNames) {
    for (Annotation annotation : annotations) {
      if (annotation instanceof LockResource resource) {
        managerNames.add(resource.value());
      }
    }
  }
}
