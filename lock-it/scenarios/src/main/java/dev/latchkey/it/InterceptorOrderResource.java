package dev.latchkey.it;

import dev.latchkey.Locked;
import jakarta.annotation.security.RolesAllowed;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.validation.constraints.Positive;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;

/** Locked endpoints whose requests the runtime may reject for security or validation. */
@Path("/it/interceptor-order")
@ApplicationScoped
public class InterceptorOrderResource {
  @POST
  @Path("secured")
  @RolesAllowed("operators")
  @Locked(key = "locked:interceptor-order", waitFor = "0")
  public void runWithRoleCheck() {}

  @POST
  @Path("validated")
  @Locked(key = "locked:interceptor-order", waitFor = "0")
  public void runWithValidation(@QueryParam("amount") @Positive int amount) {}
}
