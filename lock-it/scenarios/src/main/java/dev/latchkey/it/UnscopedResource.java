package dev.latchkey.it;

import dev.latchkey.Locked;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

/** A resource without a scope. On Payara it is not a bean, but is still intercepted. */
@Path("/it/unscoped")
@Produces(MediaType.TEXT_PLAIN)
@Locked(key = "class")
@SuppressWarnings("NullAway.Init") // The container injects the field.
public class UnscopedResource {
  @Inject InterceptorScenarios scenarios;

  @POST
  @Path("class")
  public String lockByClassAnnotation() {
    return formatLockedKeys();
  }

  @POST
  @Path("repeats")
  @Locked(key = "first")
  @Locked(key = "second")
  public String lockByRepeatedAnnotations() {
    return formatLockedKeys();
  }

  private String formatLockedKeys() {
    return scenarios.filterLockedKeys("class", "first", "second").toString();
  }
}
