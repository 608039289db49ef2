package dev.latchkey.internal.cdi.key;

import dev.latchkey.internal.cdi.type.TypeHierarchy;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes persistent classes and reads their fields. Jakarta Persistence and Hibernate are
 * optional, so their types are matched by name.
 */
final class Entities {
  private static final Set<String> ENTITY_ANNOTATIONS =
      Set.of("jakarta.persistence.Entity", "jakarta.persistence.MappedSuperclass");
  private static final Set<String> ID_ANNOTATIONS =
      Set.of("jakarta.persistence.Id", "jakarta.persistence.EmbeddedId");

  /** {@code HibernateProxy.getHibernateLazyInitializer()}, for each class that implements it. */
  private static final ClassValue<Optional<Method>> INITIALIZER_GETTERS =
      new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
          return TypeHierarchy.findSupertypes(type).stream()
              .filter(supertype -> supertype.getName().equals("org.hibernate.proxy.HibernateProxy"))
              .flatMap(supertype -> Arrays.stream(supertype.getMethods()))
              .filter(method -> method.getName().equals("getHibernateLazyInitializer"))
              .findAny();
        }
      };

  private Entities() {}

  /**
   * @throws KeyTypeException if {@code type} is an entity, a mapped superclass or a proxy of one
   */
  static void rejectEntity(Class<?> type) {
    if (isEmbeddable(type)) {
      return;
    }
    for (Class<?> supertype : TypeHierarchy.findNonJdkSupertypes(type)) {
      if (hasAnnotation(supertype, ENTITY_ANNOTATIONS)) {
        throw new KeyTypeException(
            "is the entity "
                + supertype.getName()
                + ", whose text can differ between two instances of one row",
            findIdProperty(type));
      }
    }
  }

  static boolean isEmbeddable(Class<?> type) {
    return hasAnnotation(type, Set.of("jakarta.persistence.Embeddable"));
  }

  /**
   * Returns the value of {@code field} in {@code owner}. A Hibernate proxy's own fields are never
   * set, so its id comes from its initializer, without a query, and any other field from the entity
   * that it loads.
   */
  static @Nullable Object readField(Field field, Object owner) throws ReflectiveOperationException {
    Method initializerGetter = INITIALIZER_GETTERS.get(owner.getClass()).orElse(null);
    if (initializerGetter == null) {
      return field.get(owner);
    }
    Object initializer = initializerGetter.invoke(owner);
    Class<?> initializerType = initializerGetter.getReturnType();
    if (hasAnnotation(field, ID_ANNOTATIONS)) {
      Object id = initializerType.getMethod("getInternalIdentifier").invoke(initializer);
      // With an @IdClass, the identifier is an object that contains the field's value.
      if (MethodType.methodType(field.getType()).wrap().returnType().isInstance(id)) {
        return id;
      }
    }
    return field.get(initializerType.getMethod("getImplementation").invoke(initializer));
  }

  private static String findIdProperty(Class<?> type) {
    return TypeHierarchy.findNonJdkSupertypes(type).stream()
        .flatMap(supertype -> Arrays.stream(supertype.getDeclaredFields()))
        .filter(field -> hasAnnotation(field, ID_ANNOTATIONS))
        .map(Field::getName)
        .findFirst()
        .orElse("id");
  }

  private static boolean hasAnnotation(AnnotatedElement element, Set<String> annotationNames) {
    return Arrays.stream(element.getDeclaredAnnotations())
        .anyMatch(annotation -> annotationNames.contains(annotation.annotationType().getName()));
  }
}
