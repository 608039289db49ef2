package dev.latchkey.it;

import dev.latchkey.Locked;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

/** Like {@link UnscopedResource}, but with no class-level interceptor binding. */
@Path("/it/unscoped/only-repeats")
@Produces(MediaType.TEXT_PLAIN)
@SuppressWarnings("NullAway.Init") // The container injects the field.
public class RepeatedAnnotationResource {
  @Inject InterceptorScenarios scenarios;

  @POST
  @Locked(key = "first")
  @Locked(key = "second")
  public String lockByRepeatedAnnotations() {
    return scenarios.filterLockedKeys("first", "second").toString();
  }
}
