package dev.latchkey.internal.cdi.type;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A class with its known type arguments, such as {@code Order} for a superclass's {@code T}.
 * Immutable.
 */
public final class ResolvedType {
  private final Class<?> rawType;

  /** Lazy, since a bound may mention its own variable. An array's one argument is its component. */
  private final List<Supplier<ResolvedType>> typeArguments;

  public ResolvedType(Class<?> rawType) {
    this(rawType, List.of());
  }

  private ResolvedType(Class<?> rawType, List<Supplier<ResolvedType>> typeArguments) {
    this.rawType = rawType;
    this.typeArguments = typeArguments;
  }

  public Class<?> getRawType() {
    return rawType;
  }

  /**
   * Substitutes type variables in {@code declaredType}, which occurs in this class or a supertype.
   */
  public ResolvedType resolveType(Type declaredType) {
    return switch (declaredType) {
      case ParameterizedType parameterizedType ->
          new ResolvedType(
              (Class<?>) parameterizedType.getRawType(),
              Arrays.stream(parameterizedType.getActualTypeArguments())
                  .map(this::resolveLazily)
                  .toList());
      case GenericArrayType array -> {
        ResolvedType component = resolveType(array.getGenericComponentType());
        yield new ResolvedType(component.rawType.arrayType(), List.of(() -> component));
      }
      case WildcardType wildcard -> resolveType(wildcard.getUpperBounds()[0]);
      case TypeVariable<?> variable -> {
        ResolvedType bound = resolveType(variable.getBounds()[0]);
        // A wildcard's bound can be wider than the variable's own.
        yield findTypeArgument(variable)
            .filter(argument -> bound.rawType.isAssignableFrom(argument.rawType))
            .orElse(bound);
      }
      default -> new ResolvedType((Class<?>) declaredType);
    };
  }

  /** Returns the type of an array's or a collection's elements. */
  public ResolvedType getElementType() {
    if (!rawType.isArray()) {
      return resolveType(Collection.class.getTypeParameters()[0]);
    }
    return typeArguments.isEmpty()
        ? new ResolvedType(rawType.componentType())
        : typeArguments.getFirst().get();
  }

  private Supplier<ResolvedType> resolveLazily(Type declaredType) {
    return () -> resolveType(declaredType);
  }

  private Optional<ResolvedType> findTypeArgument(TypeVariable<?> variable) {
    if (!(variable.getGenericDeclaration() instanceof Class<?> owner)) {
      return Optional.empty();
    } else if (owner == rawType) {
      return typeArguments.isEmpty()
          ? Optional.empty()
          : Optional.of(
              typeArguments.get(List.of(rawType.getTypeParameters()).indexOf(variable)).get());
    }
    return Stream.concat(
            Stream.ofNullable(rawType.getGenericSuperclass()),
            Arrays.stream(rawType.getGenericInterfaces()))
        .map(this::resolveType)
        .filter(supertype -> owner.isAssignableFrom(supertype.rawType))
        .flatMap(supertype -> supertype.findTypeArgument(variable).stream())
        .findFirst();
  }
}
