package dev.latchkey.internal.cdi.result;

import static dev.latchkey.internal.cdi.type.TypeMembers.getAbstractMethods;
import static dev.latchkey.internal.cdi.type.TypeMembers.hasMethod;
import static dev.latchkey.internal.cdi.type.TypeMembers.hasSupertype;

import dev.latchkey.internal.cdi.type.TypeHierarchy;
import java.lang.reflect.Method;
import java.lang.reflect.TypeVariable;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Recognizes a type whose instance does its work after it has been returned: by a well-known
 * supertype, or by the methods that every library's publishers, futures and cursors have.
 */
final class LazyTypes {
  private static final Set<String> LAZY_SUPERTYPES =
      Set.of(
          "java.io.InputStream",
          "java.io.OutputStream",
          "java.io.Reader",
          "java.io.Writer",
          "java.lang.Process",
          "java.nio.channels.Channel",
          "java.sql.ResultSet",
          "java.sql.Statement",
          "java.util.Enumeration",
          "java.util.Iterator",
          "java.util.Spliterator",
          "java.util.concurrent.CompletionStage",
          "java.util.concurrent.Future",
          "java.util.stream.BaseStream",
          "jakarta.persistence.Query",
          "jakarta.ws.rs.core.StreamingOutput",
          "com.google.common.collect.FluentIterable",
          "com.google.common.io.ByteSource",
          "com.google.common.io.CharSource",
          "com.google.common.util.concurrent.ClosingFuture",
          "io.quarkus.hibernate.orm.panache.PanacheQuery",
          "io.reactivex.disposables.Disposable",
          "io.reactivex.rxjava3.disposables.Disposable",
          "io.smallrye.mutiny.Uni",
          "io.smallrye.mutiny.helpers.BlockingIterable",
          "io.vavr.collection.Stream",
          "io.vertx.core.Promise",
          "io.vertx.core.streams.Pipe",
          "io.vertx.core.streams.ReadStream",
          "io.vertx.mutiny.core.Promise",
          "io.vertx.mutiny.core.streams.ReadStream",
          "kotlin.Lazy",
          "kotlin.sequences.Sequence",
          "kotlinx.coroutines.Job",
          "kotlinx.coroutines.channels.ReceiveChannel",
          "kotlinx.coroutines.flow.Flow",
          "org.eclipse.microprofile.reactive.streams.operators.CompletionRunner",
          "org.eclipse.microprofile.reactive.streams.operators.PublisherBuilder",
          "org.eclipse.microprofile.reactive.streams.operators.SubscriberBuilder",
          "org.glassfish.jersey.server.ChunkedOutput",
          "org.hibernate.ScrollableResults",
          "org.hibernate.query.CommonQueryContract",
          "org.jooq.Query",
          "org.springframework.data.util.LazyStreamable",
          "scala.collection.View",
          "scala.collection.immutable.LazyList",
          "scala.collection.immutable.Stream");

  /** Subtypes of the above whose content is already in memory. */
  private static final Set<String> IN_MEMORY_TYPES =
      Set.of(
          "java.io.ByteArrayInputStream",
          "java.io.ByteArrayOutputStream",
          "java.io.CharArrayReader",
          "java.io.CharArrayWriter",
          "java.io.StringReader",
          "java.io.StringWriter",
          "javax.sql.rowset.CachedRowSet");

  /** Other functional interfaces do not count as supertypes: {@code LocalDate} implements one. */
  private static final Set<String> TASK_SUPERTYPES =
      Set.of(
          "java.lang.Runnable",
          "java.util.concurrent.Callable",
          "java.util.function.Supplier",
          "kotlin.Function",
          "scala.Function0");

  /** Functions that compute only from their arguments, and so defer no work. */
  private static final Set<String> PURE_FUNCTION_TYPES =
      Set.of("java.lang.Comparable", "java.time.temporal.TemporalAdjuster", "java.util.Comparator");

  /** Matches {@code getName} and {@code isActive}, but not {@code get} or {@code getAsInt}. */
  private static final Pattern GETTER_NAME = Pattern.compile("(get|is)(?!As[A-Z])[A-Z].*");

  private static final Set<String> OBJECT_METHODS = Set.of("equals", "hashCode", "toString");
  private static final Set<String> SUBSCRIBE_METHODS =
      Set.of("subscribe", "onComplete", "whenComplete", "thenAccept", "addCallback", "enqueue");
  private static final Set<String> AWAIT_METHODS = Set.of("get", "join", "await");
  private static final Set<String> EVALUATE_METHODS =
      Set.of("get", "call", "run", "invoke", "execute", "evaluate");

  private LazyTypes() {}

  /** Returns whether {@code type} is a stream, a cursor, a future, a publisher or a subscriber. */
  static boolean isLazy(Class<?> type) {
    if (isEnumOrEntity(type) || hasSupertype(type, IN_MEMORY_TYPES)) {
      return false;
    }
    return hasSupertype(type, LAZY_SUPERTYPES)
        || hasMethod(type, LazyTypes::isSubscribeMethod)
        || hasSubscriberMethods(type)
        || (!type.isRecord() && (hasFutureMethods(type) || hasCursorMethods(type)))
        || isLazyIterable(type);
  }

  /**
   * Returns whether {@code type} is a function that the caller would invoke. A lambda's class is
   * hidden.
   */
  static boolean isFunction(Class<?> type) {
    if (isEnumOrEntity(type) || PURE_FUNCTION_TYPES.contains(type.getName())) {
      return false;
    } else if (type.isHidden()) {
      return !Arrays.stream(type.getInterfaces()).allMatch(LazyTypes::isValueInterface);
    }
    List<Method> abstractMethods = type.isInterface() ? getAbstractMethods(type) : List.of();
    return type.isAnnotationPresent(FunctionalInterface.class)
        || (hasSupertype(type, TASK_SUPERTYPES) && !suppliesOwnElements(type))
        || (abstractMethods.size() == 1
            && EVALUATE_METHODS.contains(abstractMethods.getFirst().getName()));
  }

  /** A Spring Data page is a {@code Supplier} of a stream over the elements that it contains. */
  private static boolean suppliesOwnElements(Class<?> type) {
    return Iterable.class.isAssignableFrom(type)
        && hasMethod(
            type,
            method -> method.getName().equals("get") && method.getReturnType() == Stream.class);
  }

  /** Returns whether a lambda of {@code type} is a value, as one of {@code Principal} is. */
  private static boolean isValueInterface(Class<?> type) {
    return PURE_FUNCTION_TYPES.contains(type.getName())
        || (!isFunction(type)
            && getAbstractMethods(type).stream()
                .filter(method -> !OBJECT_METHODS.contains(method.getName()))
                .allMatch(LazyTypes::isValueGetter));
  }

  private static boolean isValueGetter(Method method) {
    return method.getParameterCount() == 0
        && GETTER_NAME.matcher(method.getName()).matches()
        && !isLazy(method.getReturnType());
  }

  static boolean isEnumOrEntity(Class<?> type) {
    return Enum.class.isAssignableFrom(type)
        || TypeHierarchy.findSupertypes(type).stream()
            .flatMap(supertype -> Arrays.stream(supertype.getDeclaredAnnotations()))
            .anyMatch(
                annotation ->
                    annotation.annotationType().getName().equals("jakarta.persistence.Entity"));
  }

  /** The callback parameter distinguishes a publisher from {@code Newsletter.subscribe(User)}. */
  private static boolean isSubscribeMethod(Method method) {
    return SUBSCRIBE_METHODS.contains(method.getName())
        && Arrays.stream(method.getParameterTypes()).anyMatch(LazyTypes::isCallback);
  }

  private static boolean isCallback(Class<?> type) {
    if (type.isArray()) {
      return isCallback(type.componentType());
    } else if (!type.isInterface()) {
      return false;
    }
    List<Method> methods = getAbstractMethods(type);
    return CompletionParameters.hasErrorCallback(type)
        || isFunction(type)
        || (methods.size() == 1 && methods.getFirst().getParameterCount() > 0);
  }

  /** A returned subscriber, as of a message consumer, processes its elements after the call. */
  private static boolean hasSubscriberMethods(Class<?> type) {
    return hasMethod(type, method -> method.getName().equals("onNext"))
        && hasMethod(type, method -> method.getName().equals("onError"));
  }

  private static boolean hasFutureMethods(Class<?> type) {
    return hasMethod(type, method -> method.getName().equals("isDone"))
        && hasMethod(
            type,
            method -> AWAIT_METHODS.contains(method.getName()) && method.getParameterCount() == 0);
  }

  /** A page's {@code next()} returns a token or a page, and a cursor's a generic element. */
  private static boolean hasCursorMethods(Class<?> type) {
    return hasMethod(type, method -> method.getName().equals("hasNext"))
        && TypeHierarchy.findSupertypes(type).stream()
            .anyMatch(
                supertype ->
                    hasMethod(
                        supertype,
                        method ->
                            method.getName().equals("next")
                                && method.getGenericReturnType() instanceof TypeVariable<?>));
  }

  /** A view or an open resource, unlike a {@code Path}, a page or a JSON node. */
  private static boolean isLazyIterable(Class<?> type) {
    return Iterable.class.isAssignableFrom(type)
        && !Collection.class.isAssignableFrom(type)
        && (type.isAnonymousClass()
            || AutoCloseable.class.isAssignableFrom(type)
            || hasMethod(
                type,
                method ->
                    method.getName().equals("iterator")
                        && AutoCloseable.class.isAssignableFrom(method.getReturnType())));
  }
}
