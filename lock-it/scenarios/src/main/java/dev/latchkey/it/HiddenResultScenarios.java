package dev.latchkey.it;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockRequest;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.ws.rs.core.GenericEntity;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Unfinished work in a result whose declared type hides it. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class HiddenResultScenarios extends Scenarios {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final String LAZY_MESSAGE = "would run after the lock is released";

  @Inject HiddenResultBean resultBean;
  @Inject CompletionStageBean stageBean;
  @Inject RepositoryBean repository;

  record Envelope(Object payload) {}

  public void hiddenLazyValueFailsTheCall() {
    StreamingOutput output = stream -> stream.write(1);
    Iterable<String> view = () -> List.of("row").iterator();
    List<Object> lazyValues =
        List.of(
            output,
            view,
            Stream.of("row"),
            InputStream.nullInputStream(),
            new GenericEntity<>(output, StreamingOutput.class),
            Optional.of(output),
            List.of("plain", Map.of("key", output)),
            new Object[] {output},
            new Envelope(output),
            completedFuture(output));
    for (Object value : lazyValues) {
      assertThatThrownBy(() -> resultBean.returnObject("hidden", value), "%s", value)
          .hasMessageContainingAll(
              "HiddenResultBean.returnObject", LAZY_MESSAGE, "Finish the work");
      assertThatThrownBy(() -> resultBean.returnResponse("hidden", value), "%s", value)
          .hasMessageContainingAll("HiddenResultBean.returnResponse", LAZY_MESSAGE);
      assertThat(stageBean.runLocked("hidden", () -> completedFuture(value)))
          .failsWithin(TIMEOUT)
          .withThrowableThat()
          .withMessageContaining(LAZY_MESSAGE);
    }
    assertThat(isFree("hidden")).isTrue();
  }

  public void hiddenPlainValueIsReturned() {
    List<Object> cyclicList = new ArrayList<>();
    cyclicList.add(new Object[] {cyclicList});
    List<Object> plainValues =
        List.of(
            "text",
            LocalDate.EPOCH,
            Path.of("report.csv"),
            new byte[1],
            new ByteArrayInputStream(new byte[1]),
            Map.of("key", List.of(new Envelope("text"))),
            Optional.empty(),
            cyclicList);
    for (Object value : plainValues) {
      assertThat(resultBean.returnObject("plain", value)).isSameAs(value);
      assertThat(resultBean.returnResponse("plain", value).getEntity()).isSameAs(value);
    }
    assertThat(isFree("plain")).isTrue();
  }

  public void rejectedResultIsClosedAndRollsBack() {
    counters.resetValue("rejected");
    AtomicBoolean closed = new AtomicBoolean();
    assertThatThrownBy(
            () ->
                resultBean.returnInTransaction(
                    "rejected",
                    () -> {
                      counters.incrementSlowly("rejected");
                      return Stream.empty().onClose(() -> closed.set(true));
                    }))
        .hasMessageContaining(LAZY_MESSAGE);
    assertThat(closed).isTrue();
    assertThat(counters.readValue("rejected")).isZero();
  }

  public void hiddenFutureHoldsTheLockUntilItCompletes() {
    CompletableFuture<String> stage = new CompletableFuture<>();
    CompletableFuture<String> wrappedStage = new CompletableFuture<>();
    FutureTask<String> task = new FutureTask<>(() -> "done");

    ((CompletableFuture<?>) resultBean.returnObject("future:stage", stage)).cancel(true);
    resultBean.returnObject("future:wrapped", new Envelope(wrappedStage));
    resultBean.returnObject("future:task", task);

    String[] keys = {"future:stage", "future:wrapped", "future:task"};
    assertThat(filterLockedKeys(keys)).containsExactly(keys);
    stage.complete("done");
    wrappedStage.completeExceptionally(new ArithmeticException());
    task.run();
    for (String key : keys) {
      otherNode.acquire(LockRequest.of(key).waitFor(TIMEOUT)).close();
    }
  }

  public void inheritedLazyMethodRequiresTheCallerToHoldItsKey() {
    assertThat(repository.callLocked(() -> repository.streamAll().count())).isEqualTo(1);
    assertThatThrownBy(repository::streamAll)
        .hasMessageContainingAll("RepositoryBean.streamAll", "would outlive the lock");
    assertThatThrownBy(() -> resultBean.returnInTransaction("other", repository::streamAll))
        .hasMessageContaining("RepositoryBean.streamAll");
    assertThat(isFree("repository")).isTrue();
  }

  public void hiddenFutureOfLazyValueFails() {
    CompletableFuture<Object> work = new CompletableFuture<>();
    CompletableFuture<?> result =
        (CompletableFuture<?>) resultBean.returnObject("future:lazy", work);

    work.complete(Stream.empty());

    assertThat(result).failsWithin(TIMEOUT).withThrowableThat().withMessageContaining(LAZY_MESSAGE);
  }
}
