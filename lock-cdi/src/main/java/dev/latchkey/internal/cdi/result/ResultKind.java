package dev.latchkey.internal.cdi.result;

import static dev.latchkey.internal.cdi.type.TypeMembers.hasSupertype;

import dev.latchkey.internal.cdi.type.ResolvedType;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import dev.latchkey.internal.cdi.type.TypeMembers;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Classifies the runtime class of a result by the work that may still be pending in it. */
public enum ResultKind {
  /** No work remains. */
  PLAIN,
  /** The work starts when the caller consumes the value. */
  LAZY,
  /** The work has started, and its end can be observed. */
  FUTURE,
  /** A JAX-RS wrapper around an entity. */
  RESPONSE,
  /** An {@code Optional}, or an object with a property of a type such as {@code Object}. */
  WRAPPER,
  /** An array, or a collection or map that can be iterated without side effects. */
  CONTAINER;

  private static final ResultKind[] VALUES = values();

  private static final Set<String> RESPONSE_TYPES =
      Set.of(
          "jakarta.ws.rs.core.GenericEntity",
          "jakarta.ws.rs.core.Response",
          "org.jboss.resteasy.reactive.RestResponse");

  /** Excludes views, since one may wrap a JPA collection, which iteration would load. */
  private static final List<String> CONTAINER_NAME_PREFIXES =
      List.of(
          "com.google.common.collect.RegularImmutable",
          "com.google.common.collect.SingletonImmutable",
          "java.util.ArrayDeque",
          "java.util.ArrayList",
          "java.util.Arrays$",
          "java.util.Collections$Singleton",
          "java.util.EnumMap",
          "java.util.Hash",
          "java.util.ImmutableCollections$",
          "java.util.Linked",
          "java.util.Tree",
          "java.util.Vector",
          "java.util.concurrent.");

  /**
   * Holds ordinals: a constant cached on a JDK class would retain this class loader indefinitely.
   */
  @SuppressWarnings("EnumOrdinal")
  private static final ClassValue<Integer> ORDINALS =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          return classifyType(type).ordinal();
        }
      };

  /** The property fields whose declared type does not show whether their value is lazy. */
  private static final ClassValue<List<Field>> OPAQUE_FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return TypeMembers.getPropertyFields(type).stream()
              .filter(field -> isOpaqueType(field.getType()) && field.trySetAccessible())
              .toList();
        }
      };

  /** The API type's method, since an implementation class need not be public. */
  private static final ClassValue<Method> ENTITY_GETTERS =
      new ClassValue<>() {
        @Override
        protected Method computeValue(Class<?> type) {
          return TypeHierarchy.findSupertypes(type).stream()
              .filter(supertype -> RESPONSE_TYPES.contains(supertype.getName()))
              .flatMap(supertype -> Arrays.stream(supertype.getMethods()))
              .filter(method -> method.getName().equals("getEntity"))
              .findFirst()
              .orElseThrow();
        }
      };

  public static ResultKind ofValue(@Nullable Object value) {
    return value == null ? PLAIN : of(value.getClass());
  }

  static ResultKind of(Class<?> type) {
    return VALUES[ORDINALS.get(type)];
  }

  /** Returns the values directly inside a {@code value} of this kind. */
  public Collection<?> getContents(Object value) throws ReflectiveOperationException {
    if (this == RESPONSE) {
      return Collections.singleton(ENTITY_GETTERS.get(value.getClass()).invoke(value));
    }
    return switch (value) {
      case Optional<?> optional -> Collections.singleton(optional.orElse(null));
      case Object[] array -> Arrays.asList(array);
      case Map<?, ?> map when this == CONTAINER -> copyElements(map.values());
      case Collection<?> elements when this == CONTAINER -> copyElements(elements);
      default -> {
        List<@Nullable Object> properties = new ArrayList<>();
        for (Field field : OPAQUE_FIELDS.get(value.getClass())) {
          properties.add(field.get(value));
        }
        yield properties;
      }
    };
  }

  /** Returns no elements if {@code elements} is modified during the copy. */
  private static List<?> copyElements(Collection<?> elements) {
    try {
      return Arrays.asList(elements.toArray());
    } catch (RuntimeException concurrentModification) {
      // The exception's type depends on the collection: HashMap overflows the array that it sized.
      return List.of();
    }
  }

  private static ResultKind classifyType(Class<?> type) {
    if (CompletionStage.class.isAssignableFrom(type)
        || Future.class.isAssignableFrom(type)
        || hasSupertype(type, Set.of("io.vertx.core.Future"))) {
      return FUTURE;
    } else if (hasSupertype(type, RESPONSE_TYPES)) {
      // A client's response exposes its body as a stream, but the remote call has completed.
      return type.getName().contains(".client.") ? PLAIN : RESPONSE;
    } else if (isContainer(type)) {
      return CONTAINER;
    } else if (ResultTypes.findLazyType(new ResolvedType(type)).isPresent()) {
      return LAZY;
    } else if (LazyTypes.isEnumOrEntity(type)) {
      return PLAIN;
    }
    return type == Optional.class || !OPAQUE_FIELDS.get(type).isEmpty() ? WRAPPER : PLAIN;
  }

  private static boolean isContainer(Class<?> type) {
    return Object[].class.isAssignableFrom(type)
        || ((Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
            && CONTAINER_NAME_PREFIXES.stream().anyMatch(type.getName()::startsWith));
  }

  private static boolean isOpaqueType(Class<?> type) {
    return type == Object.class || type == Iterable.class || hasSupertype(type, RESPONSE_TYPES);
  }
}
