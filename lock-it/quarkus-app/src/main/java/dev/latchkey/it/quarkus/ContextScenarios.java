package dev.latchkey.it.quarkus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockRequest;
import dev.latchkey.it.HiddenResultBean;
import dev.latchkey.it.Scenarios;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.ws.rs.core.StreamingOutput;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jboss.resteasy.reactive.RestResponse;

/** The threads of a locked {@link Uni}, and hidden results of Quarkus's own types. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class ContextScenarios extends Scenarios {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  @Inject Vertx vertx;
  @Inject UniBean uniBean;
  @Inject HiddenResultBean resultBean;

  public void methodCalledOnWorkerStaysOffSubscribersEventLoop() {
    assertThat(createThreadProbe().runSubscriptionOn(getEventLoop()).await().atMost(TIMEOUT))
        .isEqualTo("method on event loop: false, subscription on event loop: true");
  }

  public void subscriptionOnWorkerStaysOffCallersEventLoop() {
    Uni<String> probe =
        CompletableFuture.supplyAsync(this::createThreadProbe, getEventLoop()).join();

    assertThat(probe.await().atMost(TIMEOUT))
        .isEqualTo("method on event loop: true, subscription on event loop: false");
  }

  public void hiddenMultiOrRestResponseFailsTheCall() {
    Uni<Object> uniOfMulti =
        uniBean.runLocked("multi", () -> Uni.createFrom().item(Multi.createFrom().item("row")));
    StreamingOutput output = stream -> stream.write(1);

    assertThatThrownBy(() -> uniOfMulti.await().atMost(TIMEOUT))
        .hasMessageContaining("would run after the lock is released");
    assertThatThrownBy(() -> resultBean.returnObject("multi", RestResponse.ok(output)))
        .hasMessageContaining("would run after the lock is released");
  }

  public void hiddenVertxFutureHoldsTheLockUntilItCompletes() {
    Promise<String> promise = Promise.promise();
    resultBean.returnObject("promise", promise.future());

    assertThat(isFree("promise")).isFalse();
    promise.complete("done");
    otherNode.acquire(LockRequest.of("promise").waitFor(TIMEOUT)).close();
  }

  private Uni<String> createThreadProbe() {
    return uniBean.runLocked(
        "threads",
        () -> {
          boolean methodOnEventLoop = Context.isOnEventLoopThread();
          return Uni.createFrom()
              .item(
                  () -> {
                    context.current().ensureHeld();
                    return "method on event loop: %s, subscription on event loop: %s"
                        .formatted(methodOnEventLoop, Context.isOnEventLoopThread());
                  });
        });
  }

  private Executor getEventLoop() {
    Context requestContext = vertx.getOrCreateContext();
    return task -> requestContext.runOnContext(unused -> task.run());
  }
}
