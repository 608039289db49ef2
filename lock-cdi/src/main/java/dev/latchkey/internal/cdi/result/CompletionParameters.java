package dev.latchkey.internal.cdi.result;

import static dev.latchkey.internal.cdi.type.TypeMembers.hasSupertype;

import dev.latchkey.internal.cdi.type.ResolvedType;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import dev.latchkey.internal.cdi.type.TypeMembers;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/** Recognizes a parameter through which a method reports its result after it has returned. */
public final class CompletionParameters {
  private static final Set<String> COMPLETION_TYPES =
      Set.of(
          "jakarta.servlet.AsyncContext",
          "jakarta.websocket.SendHandler",
          "jakarta.ws.rs.container.AsyncResponse",
          "jakarta.ws.rs.sse.SseEventSink",
          "io.netty.util.concurrent.Promise",
          "io.smallrye.mutiny.subscription.MultiEmitter",
          "io.smallrye.mutiny.subscription.UniEmitter",
          "io.vertx.core.Handler",
          "io.vertx.core.Promise",
          "io.vertx.mutiny.core.Promise",
          "reactor.core.publisher.FluxSink",
          "reactor.core.publisher.MonoSink",
          "scala.concurrent.Promise");

  /** A method that returns a value only reads the request from these. */
  private static final Set<String> HTTP_EXCHANGE_TYPES =
      Set.of(
          "io.quarkus.vertx.web.RoutingExchange",
          "io.vertx.core.http.HttpServerResponse",
          "io.vertx.ext.web.RoutingContext",
          "io.vertx.mutiny.core.http.HttpServerResponse",
          "io.vertx.mutiny.ext.web.RoutingContext");

  /** Like the above, except that a void JAX-RS method also only reads these. */
  private static final Set<String> HTTP_REQUEST_TYPES =
      Set.of("io.vertx.core.http.HttpServerRequest", "io.vertx.mutiny.core.http.HttpServerRequest");

  private static final Set<String> ERROR_CALLBACKS = Set.of("onError", "onFailure", "failed");

  private CompletionParameters() {}

  /** Returns the type of the first completion parameter of {@code method}. */
  public static Optional<Class<?>> findCompletionType(Class<?> beanClass, Method method) {
    boolean returnsVoid = method.getReturnType() == void.class;
    ResolvedType bean = new ResolvedType(beanClass);
    return Arrays.stream(method.getGenericParameterTypes())
        .<Class<?>>map(parameter -> bean.resolveType(parameter).getRawType())
        .filter(
            type ->
                hasSupertype(type, COMPLETION_TYPES)
                    || hasErrorCallback(type)
                    || (returnsVoid && hasSupertype(type, HTTP_EXCHANGE_TYPES))
                    || (returnsVoid
                        && hasSupertype(type, HTTP_REQUEST_TYPES)
                        && !isEndpoint(beanClass, method)))
        .findFirst();
  }

  /** Synchronous code throws, so a callback for a {@code Throwable} implies asynchronous work. */
  static boolean hasErrorCallback(Class<?> type) {
    return TypeMembers.getAbstractMethods(type).stream()
        .filter(method -> ERROR_CALLBACKS.contains(method.getName()))
        .flatMap(method -> Arrays.stream(method.getParameterTypes()))
        .anyMatch(Throwable.class::isAssignableFrom);
  }

  /** A resource method may inherit its JAX-RS annotations from an interface. */
  private static boolean isEndpoint(Class<?> beanClass, Method method) {
    return TypeHierarchy.findNonJdkSupertypes(beanClass).stream()
        .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
        .filter(candidate -> candidate.getName().equals(method.getName()))
        .filter(
            candidate -> Arrays.equals(candidate.getParameterTypes(), method.getParameterTypes()))
        .flatMap(candidate -> Arrays.stream(candidate.getAnnotations()))
        .flatMap(annotation -> Arrays.stream(annotation.annotationType().getAnnotations()))
        .anyMatch(meta -> meta.annotationType().getName().equals("jakarta.ws.rs.HttpMethod"));
  }
}
