package dev.latchkey.it.quarkus;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockLostException;
import dev.latchkey.it.AnnotatedRunner;
import dev.latchkey.it.Scenarios;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Event loops, Mutiny and {@link QuarkusTransaction}. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class QuarkusScenarios extends Scenarios {
  private static final Duration TIMEOUT = ofSeconds(10);

  @Inject Vertx vertx;
  @Inject AnnotatedRunner runner;
  @Inject UniBean uniBean;

  public void blockingCallOnEventLoopIsRejectedWithRemedy() {
    assertThat(
            CompletableFuture.runAsync(
                () -> runner.runLocked("loop", () -> {}), createEventLoopExecutor()))
        .failsWithin(TIMEOUT)
        .withThrowableThat()
        .withMessageContaining("@Blocking");
  }

  public void unisOnOneEventLoopAreSerializedAndCancellationReleases() {
    Executor eventLoop = createEventLoopExecutor();
    List<String> events = new CopyOnWriteArrayList<>();
    CompletableFuture<Thread> started = new CompletableFuture<>();
    Supplier<Uni<String>> neverCompleting =
        () ->
            uniBean.runLocked(
                "uni",
                () -> {
                  started.complete(Thread.currentThread());
                  return Uni.createFrom()
                      .<String>nothing()
                      .onCancellation()
                      .invoke(
                          () -> {
                            sleepMillis(100);
                            events.add("first cancelled");
                          });
                });
    Cancellable firstSubscription =
        CompletableFuture.supplyAsync(
                () -> neverCompleting.get().subscribe().with(item -> {}), eventLoop)
            .join();
    assertThat(started)
        .succeedsWithin(TIMEOUT)
        .isEqualTo(CompletableFuture.supplyAsync(Thread::currentThread, eventLoop).join());

    CompletableFuture<Boolean> secondResult =
        uniBean
            .runLocked("uni", () -> Uni.createFrom().item(events.add("second ran")))
            .runSubscriptionOn(eventLoop)
            .subscribeAsCompletionStage();
    sleepMillis(100);
    assertThat(events).isEmpty();
    firstSubscription.cancel();

    assertThat(secondResult).succeedsWithin(TIMEOUT);
    assertThat(events).containsExactly("first cancelled", "second ran");
    assertThat(isFree("uni")).isTrue();
  }

  public void uniLocksOncePerSubscription() {
    Uni<Long> token =
        uniBean.runLocked("lazy", () -> Uni.createFrom().item(context.current().token()));
    assertThat(isFree("lazy")).isTrue();

    assertThat(token.await().atMost(TIMEOUT)).isLessThan(token.await().atMost(TIMEOUT));
  }

  public void uniReentryFailsImmediately() {
    Uni<String> nested =
        uniBean.runLocked(
            "nested", () -> uniBean.runLocked("nested", () -> Uni.createFrom().item("ran")));

    assertThatThrownBy(() -> nested.await().atMost(TIMEOUT))
        .hasMessageContaining("never re-enters");
  }

  public void lossRollsBackQuarkusTransaction() {
    counters.resetValue("runner");
    Runnable work = () -> incrementAndAwaitLoss("runner");
    assertThatThrownBy(
            () ->
                runner.runWithShortLease(
                    "runner", () -> QuarkusTransaction.requiringNew().run(work)))
        .isInstanceOf(LockLostException.class);
    assertThat(counters.readValue("runner")).isZero();
  }

  private Executor createEventLoopExecutor() {
    var eventLoop = ((VertxInternal) vertx).createEventLoopContext();
    return task -> eventLoop.runOnContext(unused -> task.run());
  }
}
