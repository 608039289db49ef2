package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.type.TypeHierarchy;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Classifies classes by component type. It compares names, since any of the APIs may be absent. */
final class ComponentTypes {
  private static final Pattern COMPONENT_SUPERTYPE =
      Pattern.compile(
          "jakarta\\.servlet\\.(Servlet|Filter|(Servlet|http\\.HttpSession(?!Binding|Activation))"
              + "\\w*Listener)"
              + "|jakarta\\.ws\\.rs\\.(container\\.\\w+Filter|ext\\.(ExceptionMapper|MessageBody\\w+"
              + "|\\w+Interceptor))"
              + "|jakarta\\.websocket\\.Endpoint|jakarta\\.jms\\.MessageListener");

  private static final String COMPONENT_ANNOTATION =
      "jakarta\\.(ws\\.rs\\.(Path|ext\\.Provider)|websocket\\.server\\.ServerEndpoint"
          + "|ejb\\.MessageDriven)";

  private ComponentTypes() {}

  /** Returns whether a Jakarta EE server intercepts {@code type} even if it is not a bean. */
  static boolean isJakartaComponent(Class<?> type) {
    return isEntityListener(type)
        || TypeHierarchy.findNonJdkSupertypes(type).stream()
            .anyMatch(
                candidate ->
                    COMPONENT_SUPERTYPE.matcher(candidate.getName()).matches()
                        || hasAnnotation(candidate, COMPONENT_ANNOTATION));
  }

  /** Returns whether {@code type} has resource methods but no {@code @Path} of its own. */
  static boolean isSubResource(Class<?> type) {
    return TypeHierarchy.findNonJdkSupertypes(type).stream()
            .noneMatch(candidate -> hasAnnotation(candidate, "jakarta\\.ws\\.rs\\.Path"))
        && TypeHierarchy.findNonJdkSupertypes(type).stream()
            .flatMap(candidate -> Arrays.stream(candidate.getDeclaredMethods()))
            .anyMatch(method -> hasAnnotation(method, "jakarta\\.ws\\.rs\\.(Path|[A-Z]+)"));
  }

  static boolean isEntity(Class<?> type) {
    return hasAnnotation(type, "jakarta\\.persistence\\.(Entity|Embeddable|MappedSuperclass)");
  }

  static boolean isDecorator(Class<?> type) {
    return hasAnnotation(type, "jakarta\\.decorator\\.Decorator");
  }

  static boolean isInterceptor(Class<?> type) {
    return hasAnnotation(type, "jakarta\\.interceptor\\.Interceptor");
  }

  static boolean isVetoed(Class<?> type) {
    return Stream.<AnnotatedElement>of(type, type.getPackage())
        .anyMatch(element -> hasAnnotation(element, "jakarta\\.enterprise\\.inject\\.Vetoed"));
  }

  /**
   * Returns whether {@code type} is annotated as a bean, whether or not this deployment enables it.
   */
  static boolean isDeclaredAsBean(Class<?> type) {
    return hasAnnotation(
            type,
            "jakarta\\.enterprise\\.inject\\.Alternative|jakarta\\.ejb\\.(State\\w+|Singleton)"
                + "|io\\.quarkus\\.arc\\.(profile|properties)\\..*")
        || Arrays.stream(type.getAnnotations())
            .map(Annotation::annotationType)
            .anyMatch(
                candidate ->
                    hasAnnotation(candidate, "jakarta\\..*\\.(Scope|NormalScope|Stereotype)"));
  }

  /** Returns whether a test framework's annotation is on {@code type} or one of its methods. */
  static boolean isTestClass(Class<?> type) {
    return TypeHierarchy.findNonJdkSupertypes(type).stream()
        .flatMap(
            candidate ->
                Stream.<AnnotatedElement>concat(
                    Stream.of(candidate), Arrays.stream(candidate.getDeclaredMethods())))
        .anyMatch(
            element -> hasAnnotation(element, "(org\\.(junit|testng)|io\\.quarkus\\.test)\\..*"));
  }

  /** A listener's callback takes the entity as a parameter; an entity's own callback takes none. */
  private static boolean isEntityListener(Class<?> type) {
    return TypeHierarchy.findNonJdkSupertypes(type).stream()
        .flatMap(candidate -> Arrays.stream(candidate.getDeclaredMethods()))
        .filter(method -> method.getParameterCount() == 1)
        .anyMatch(method -> hasAnnotation(method, "jakarta\\.persistence\\.(Pre|Post)\\w+"));
  }

  private static boolean hasAnnotation(AnnotatedElement element, String nameRegex) {
    return Arrays.stream(element.getAnnotations())
        .anyMatch(annotation -> annotation.annotationType().getName().matches(nameRegex));
  }
}
