package dev.latchkey.it;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.LockRequest;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Locked methods that return a {@link CompletionStage}. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class AsyncScenarios extends Scenarios {
  private static final Duration TIMEOUT = ofSeconds(10);

  @Inject CompletionStageBean stageBean;
  @Inject AnnotatedRunner runner;

  @Inject RequestScopedId requestId;

  public void stageWaitsWithoutBlockingAndHoldsLockUntilCompletion() {
    CompletableFuture<String> started = new CompletableFuture<>();
    CompletableFuture<String> work = new CompletableFuture<>();
    String callerRequestId = requestId.getId();
    CompletionStage<String> result;
    try (LockHandle otherHandle = otherNode.acquire(LockRequest.of("stage"))) {
      result =
          stageBean.runLocked(
              "stage",
              () -> {
                context.current().ensureHeld();
                started.complete(requestId.getId());
                return work;
              });
      sleepMillis(100);
      assertThat(started).isNotDone();
    }

    assertThat(started).succeedsWithin(TIMEOUT).isEqualTo(callerRequestId);
    assertThat(isFree("stage")).isFalse();
    work.complete("done");
    assertThat(result).succeedsWithin(TIMEOUT).isEqualTo("done");
    assertThat(isFree("stage")).isTrue();
    assertThat(requestId.getId()).isEqualTo(callerRequestId);
  }

  public void failedStageOrThrownExceptionReleasesLock() {
    List<Supplier<CompletionStage<String>>> failingSuppliers =
        List.of(
            () -> CompletableFuture.failedFuture(new ArithmeticException()),
            () -> {
              throw new ArithmeticException();
            });
    for (var work : failingSuppliers) {
      assertThat(stageBean.runLocked("failed", work))
          .failsWithin(TIMEOUT)
          .withThrowableThat()
          .withCauseInstanceOf(ArithmeticException.class);
      assertThat(isFree("failed")).isTrue();
    }
  }

  public void cancellingStageCancelsWaitButNotRunningMethod() {
    CompletableFuture<String> started = new CompletableFuture<>();
    CompletableFuture<String> work = new CompletableFuture<>();
    AtomicBoolean secondRan = new AtomicBoolean();
    CompletionStage<String> running =
        stageBean.runLocked(
            "cancel",
            () -> {
              started.complete("started");
              return work;
            });
    assertThat(started).succeedsWithin(TIMEOUT);
    CompletionStage<Boolean> waiting =
        stageBean.runLocked(
            "cancel", () -> CompletableFuture.completedFuture(secondRan.getAndSet(true)));

    waiting.toCompletableFuture().cancel(true);
    running.toCompletableFuture().cancel(true);

    sleepMillis(100);
    assertThat(isFree("cancel")).isFalse();
    work.complete("done");
    otherNode.acquire(LockRequest.of("cancel")).close();
    assertThat(secondRan).isFalse();
  }

  public void lockLossFailsStage() {
    assertThat(
            stageBean.runWithShortMaxHold(
                "stage-lost",
                () ->
                    context
                        .current()
                        .whenLost()
                        .thenApply(lost -> "too late")
                        .toCompletableFuture()))
        .failsWithin(TIMEOUT)
        .withThrowableThat()
        .withCauseInstanceOf(LockLostException.class);
  }

  public void stageTransactionCommitsBeforeRelease() {
    counters.resetValue("stages");
    Stream.generate(
            () ->
                stageBean.runLockedInTransaction(
                    "stages", () -> counters.incrementSlowly("stages")))
        .limit(8)
        .toList()
        .forEach(result -> assertThat(result).succeedsWithin(TIMEOUT));
    assertThat(counters.readValue("stages")).isEqualTo(8);
  }

  public void stageFailsImmediatelyOnReentryOrInTransaction() {
    runner.runLocked(
        "scoped",
        () ->
            assertThat(stageBean.runUnlessBusy("scoped"))
                .failsWithin(TIMEOUT)
                .withThrowableThat()
                .withMessageContaining("never re-enters"));
    runner.runInTransaction(
        () ->
            assertThat(stageBean.runUnlessBusy("scoped"))
                .failsWithin(TIMEOUT)
                .withThrowableThat()
                .withMessageContaining("JTA transaction"));
  }

  public void stageIsSkippedWhenKeyIsBusy() {
    try (LockHandle otherHandle = otherNode.acquire(LockRequest.of("skipped"))) {
      assertThat(stageBean.runUnlessBusy("skipped"))
          .succeedsWithin(TIMEOUT)
          .isEqualTo(Optional.empty());
    }
    assertThat(stageBean.runUnlessBusy("skipped"))
        .succeedsWithin(TIMEOUT)
        .isEqualTo(Optional.of("ran"));
  }
}
