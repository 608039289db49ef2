package dev.latchkey.it.quarkus;

import dev.latchkey.it.RequestScopedId;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;

/** A request that is served on an event loop from start to end. */
@Path("/it/reactive")
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class ReactiveResource {
  @Inject UniBean uniBean;
  @Inject RequestScopedId requestId;

  @POST
  public Uni<String> compareContexts() {
    String callerContext = describeContext();
    return uniBean
        .runLocked("request", () -> Uni.createFrom().item(describeContext()))
        .map(
            methodContext ->
                callerContext.equals(methodContext) && callerContext.equals(describeContext())
                    ? methodContext
                    : "changed");
  }

  private String describeContext() {
    return Thread.currentThread().getName() + " " + requestId.getId();
  }
}
