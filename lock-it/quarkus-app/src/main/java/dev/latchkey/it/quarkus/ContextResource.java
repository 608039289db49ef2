package dev.latchkey.it.quarkus;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.latchkey.it.CompletionStageBean;
import dev.latchkey.it.RequestScopedId;
import io.smallrye.common.annotation.Blocking;
import io.smallrye.common.annotation.NonBlocking;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.util.concurrent.CompletionStage;
import org.jboss.logging.MDC;

/** Responds with the context of a caller, its locked method and its continuation, a line each. */
@Path("/it/context")
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class ContextResource {
  @Inject CompletionStageBean stageBean;
  @Inject UniBean uniBean;
  @Inject RequestScopedId requestId;

  @POST
  @Path("worker")
  @Blocking
  public CompletionStage<String> callOnWorker(@QueryParam("type") String type) {
    return callLockedMethod(type);
  }

  @POST
  @Path("virtual-thread")
  @RunOnVirtualThread
  public String callOnVirtualThread(@QueryParam("type") String type) {
    return callLockedMethod(type).toCompletableFuture().join();
  }

  @POST
  @Path("event-loop")
  @NonBlocking
  public CompletionStage<String> callOnEventLoop(@QueryParam("type") String type) {
    return callLockedMethod(type);
  }

  private CompletionStage<String> callLockedMethod(String type) {
    MDC.put("order", "7");
    String callerContext = describeContext();
    if (type.equals("uni")) {
      return uniBean
          .runLocked("context", () -> Uni.createFrom().item(describeContext()))
          .map(methodContext -> String.join("\n", callerContext, methodContext, describeContext()))
          .subscribeAsCompletionStage();
    }
    return stageBean
        .runLocked("context", () -> completedFuture(describeContext()))
        .thenApply(
            methodContext -> String.join("\n", callerContext, methodContext, describeContext()));
  }

  private String describeContext() {
    return "order=%s eventLoop=%s context=%d request=%s"
        .formatted(
            MDC.get("order"),
            Context.isOnEventLoopThread(),
            System.identityHashCode(Vertx.currentContext()),
            requestId.getId());
  }
}
