package dev.latchkey.it.full;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import dev.latchkey.it.CompletionStageBean;
import dev.latchkey.it.Scenarios;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Scope;
import io.quarkus.security.identity.CurrentIdentityAssociation;
import io.quarkus.security.runtime.QuarkusPrincipal;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jboss.logging.MDC;

/** The MDC, the OpenTelemetry context and the security identity of an asynchronous method. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class CallerContextScenarios extends Scenarios {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  @Inject CompletionStageBean stageBean;
  @Inject CurrentIdentityAssociation identities;

  public void methodSeesContextThatWorkerHasSinceClosed() {
    assertContextIsCapturedAtCall();
  }

  public void methodSeesContextOfThreadWithoutVertxContext() {
    CompletableFuture.runAsync(this::assertContextIsCapturedAtCall, platform.getExecutor()).join();
  }

  public void methodSeesSecurityIdentityOfCaller() {
    identities.setIdentity(
        QuarkusSecurityIdentity.builder().setPrincipal(new QuarkusPrincipal("operator")).build());

    assertThat(
            stageBean.runLocked(
                "identity",
                () -> completedFuture(identities.getIdentity().getPrincipal().getName())))
        .succeedsWithin(TIMEOUT)
        .isEqualTo("operator");
  }

  private void assertContextIsCapturedAtCall() {
    CompletionStage<String> methodContext;
    try (LockHandle otherHandle = otherNode.acquire(LockRequest.of("captured"));
        Scope scope = Baggage.builder().put("tenant", "acme").build().makeCurrent()) {
      MDC.put("order", "7");
      methodContext = stageBean.runLocked("captured", () -> completedFuture(describeContext()));
      MDC.remove("order");
    }

    assertThat(methodContext).succeedsWithin(TIMEOUT).isEqualTo("order=7 tenant=acme");
    assertThat(describeContext()).isEqualTo("order=null tenant=null");
  }

  private static String describeContext() {
    return "order=" + MDC.get("order") + " tenant=" + Baggage.current().getEntryValue("tenant");
  }
}
