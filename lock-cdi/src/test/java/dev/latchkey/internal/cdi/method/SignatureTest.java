package dev.latchkey.internal.cdi.method;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.latchkey.Locked;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.AsyncResult;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import jakarta.ejb.Asynchronous;
import jakarta.inject.Provider;
import jakarta.json.JsonArray;
import jakarta.persistence.Entity;
import jakarta.persistence.TypedQuery;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.GenericEntity;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.sse.SseEventSink;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.channels.CompletionHandler;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjuster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which declared signatures fail deployment. */
@SuppressWarnings("unused") // The methods are accessed only by reflection.
class SignatureTest {
  // Types with the methods of libraries that LazyTypes does not list.
  interface Observer<T> {
    void onSuccess(T value);

    void onError(Throwable failure);
  }

  interface Single<T> {
    void subscribe(Observer<T> observer);
  }

  interface ParallelPublisher<T> {
    void subscribe(Observer<T>[] observers);
  }

  interface CallbackFuture<T> {
    void onComplete(Consumer<T> callback, Object executor);
  }

  interface PollingFuture<T> {
    boolean isDone();

    T await();
  }

  interface Cursor<T> {
    boolean hasNext();

    T next();
  }

  interface Deferred<T> {
    T get();
  }

  record Export(String name, Stream<String> rows) {}

  record Box<T>(T value) {}

  static class Download {
    public InputStream content;
  }

  abstract static class Streams extends ArrayList<Stream<String>> {
    private static final long serialVersionUID = 1L;
  }

  interface LazyResults {
    Stream<String> getStream();

    IntStream getIntStream();

    Iterator<String> getIterator();

    Spliterator<String> getSpliterator();

    DirectoryStream<Path> getDirectoryStream();

    InputStream getInputStream();

    StreamingOutput getStreamingOutput();

    TypedQuery<String> getQuery();

    Multi<String> getMulti();

    Flow.Publisher<String> getPublisher();

    io.vertx.core.Future<String> getVertxFuture();

    io.netty.util.concurrent.Future<String> getNettyFuture();

    Supplier<String> getSupplier();

    IntSupplier getIntSupplier();

    Callable<String> getCallable();

    Runnable getRunnable();

    Provider<String> getProvider();

    Single<String> getUnknownPublisher();

    CallbackFuture<String> getUnknownCallbackFuture();

    PollingFuture<String> getUnknownPollingFuture();

    Cursor<String> getUnknownCursor();

    ParallelPublisher<String> getUnknownParallelPublisher();

    Flow.Subscriber<String> getSubscriber();

    Promise<String> getPromise();

    PreparedStatement getStatement();

    IterableSupplier<String> getIterableSupplier();

    Deferred<String> getUnknownSupplier();

    CompletionStage<Stream<String>> getStageOfStream();

    CompletionStage<CompletionStage<String>> getStageOfStage();

    Uni<Multi<String>> getUniOfMulti();

    Optional<Stream<String>> getOptionalStream();

    GenericEntity<StreamingOutput> getEntityOfOutput();

    Map<String, List<? extends Future<String>>> getMapOfFutures();

    Stream<String>[] getArrayOfStreams();

    Streams getListSubclass();

    Export getRecordWithStream();

    Box<Box<Runnable>> getNestedRecord();

    Download getObjectWithStream();

    @Asynchronous
    Future<Stream<String>> getEjbFutureOfStream();
  }

  interface CompletionCallbacks {
    void resumeLater(@Suspended AsyncResponse response);

    void sendEvents(SseEventSink sink);

    void completeRequest(AsyncContext context);

    void completePromise(Promise<String> promise);

    void callHandler(Handler<AsyncResult<String>> handler);

    void handleRequest(HttpServerRequest request);

    @POST
    void writeResponse(HttpServerResponse response);

    void emitItem(UniEmitter<String> emitter);

    void callNioHandler(CompletionHandler<String, Void> handler);

    void notifySubscriber(Flow.Subscriber<String> subscriber);

    String notifyUnknownObserver(Observer<String> observer);
  }

  interface Page<T> extends Iterable<T> {
    boolean hasNext();

    Page<T> next();

    Stream<T> stream();
  }

  /** Has the supertypes of Spring Data's {@code Page}, {@code Slice} and {@code Sort}. */
  interface StreamablePage<T> extends Iterable<T>, Supplier<Stream<T>> {
    List<T> getContent();

    @Override
    default Stream<T> get() {
      return getContent().stream();
    }
  }

  /** Has the supertypes of Vavr's {@code Lazy}. */
  interface IterableSupplier<T> extends Iterable<T>, Supplier<T> {}

  record SortedRows(List<String> rows, Comparator<String> order) {}

  record TokenPage<T>(List<T> items, boolean hasNext, T next) {}

  record Tree(String name, List<Tree> children, Tree parent) {}

  interface User {
    String getName();
  }

  interface Newsletter {
    void subscribe(User user);
  }

  interface Task {
    boolean isDone();

    void cancel();

    void fail(Throwable cause);
  }

  @Entity
  abstract static class Job implements Runnable {}

  enum ErrorCode implements Supplier<String> {
    BUSY;

    @Override
    public String get() {
      return name();
    }
  }

  interface OrdinarySignatures {
    List<String> getList();

    Set<BigDecimal> getSet();

    Map<String, byte[]> getMap();

    Iterable<String> getIterable();

    Optional<LocalDate> getDate();

    Path getPath();

    Page<Job> getPage();

    TokenPage<String> getTokenPage();

    StreamablePage<String> getStreamablePage();

    SortedRows getRecordWithComparator();

    TemporalAdjuster getAdjuster();

    Tree getRecursiveRecord();

    User getProjection();

    Newsletter getNewsletter();

    Task updateTask(Task task);

    Job getEntity();

    ErrorCode getEnum();

    Enum<?> getAnyEnum();

    Class<? extends Runnable> getTaskClass();

    JsonObject getVertxJson();

    JsonArray getJakartaJson();

    ByteArrayInputStream getBytes();

    Response getResponse();

    Object getObject();

    <T extends Comparable<T>> List<T> sortValues(List<T> values);

    void runCallbacks(Runnable work, Consumer<String> consumer, Stream<String> input);

    void serveRequest(HttpServletRequest request, HttpServletResponse response);

    @GET
    String readHeader(HttpServerRequest request);

    @POST
    void storeHeader(HttpServerRequest request);

    String resolveTenant(HttpServerRequest request);

    CompletionStage<Void> sendEvents(SseEventSink sink);

    Uni<List<String>> getUniOfList();

    @Asynchronous
    Future<String> getEjbFuture();
  }

  interface Repository<R> {
    R findAll();
  }

  interface StreamRepository extends Repository<Stream<String>> {}

  interface FrameworkRepository {
    default Stream<String> streamAll() {
      return Stream.empty();
    }

    default Iterator<String> iterateAll() {
      return List.<String>of().iterator();
    }

    default Stream<String> streamAnnotated() {
      return Stream.empty();
    }
  }

  @Locked(key = "orders")
  static class OrderRepository implements FrameworkRepository {
    /** Panache generates such an override at build time. */
    @Override
    public Iterator<String> iterateAll() {
      return List.of("order").iterator();
    }

    @Override
    @Locked(key = "orders")
    public Stream<String> streamAnnotated() {
      return Stream.empty();
    }

    public Stream<String> streamDeclared() {
      return Stream.empty();
    }
  }

  static Stream<Named<Method>> listLazyResults() {
    return listMethods(LazyResults.class);
  }

  static Stream<Named<Method>> listCompletionCallbacks() {
    return listMethods(CompletionCallbacks.class);
  }

  static Stream<Named<Method>> listOrdinarySignatures() {
    return listMethods(OrdinarySignatures.class);
  }

  private static Stream<Named<Method>> listMethods(Class<?> type) {
    return Arrays.stream(type.getDeclaredMethods())
        .sorted(Comparator.comparing(Method::getName))
        .map(method -> Named.of(method.getName(), method));
  }

  @ParameterizedTest
  @MethodSource("listLazyResults")
  void rejectsLazyResult(Method method) {
    assertThatIllegalArgumentException()
        .as(method.getName())
        .isThrownBy(() -> InvocationMode.of(LazyResults.class, method))
        .withMessageContainingAll("would outlive the lock", "Finish the work in the method");
  }

  @ParameterizedTest
  @MethodSource("listCompletionCallbacks")
  void rejectsCompletionParameter(Method method) {
    assertThatIllegalArgumentException()
        .as(method.getName())
        .isThrownBy(() -> InvocationMode.of(CompletionCallbacks.class, method))
        .withMessageContainingAll(
            method.getParameterTypes()[0].getSimpleName() + " parameter", "another bean");
  }

  @ParameterizedTest
  @MethodSource("listOrdinarySignatures")
  void acceptsOrdinarySignature(Method method) {
    Class<?> returnType = method.getReturnType();
    InvocationMode expected =
        returnType == Uni.class
            ? InvocationMode.UNI
            : returnType == CompletionStage.class ? InvocationMode.STAGE : InvocationMode.BLOCKING;

    assertThat(InvocationMode.of(OrdinarySignatures.class, method)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"streamAll", "iterateAll"})
  void acceptsInheritedLazyMethodOfLockedClass(String methodName) throws NoSuchMethodException {
    Method method = OrderRepository.class.getMethod(methodName);

    assertThat(InvocationMode.of(OrderRepository.class, method)).isEqualTo(InvocationMode.BLOCKING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"streamAnnotated", "streamDeclared"})
  void rejectsOwnLazyMethodOfLockedClass(String methodName) throws NoSuchMethodException {
    Method method = OrderRepository.class.getMethod(methodName);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> InvocationMode.of(OrderRepository.class, method));
  }

  @Test
  void resolvesTypeVariableAgainstBeanClass() throws NoSuchMethodException {
    Method findAll = Repository.class.getMethod("findAll");

    assertThat(InvocationMode.of(Repository.class, findAll)).isEqualTo(InvocationMode.BLOCKING);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> InvocationMode.of(StreamRepository.class, findAll))
        .withMessageContaining("this Stream");
  }
}
