package dev.latchkey.example;

import dev.latchkey.LockContext;
import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;

/** Builds monthly reports, with one lock per month across all nodes. */
@Path("reports")
@Produces(MediaType.TEXT_PLAIN)
@ApplicationScoped
@SuppressWarnings("NullAway.Init") // The container injects the field.
public class Reports {
  @Inject LockContext lockContext;

  /**
   * A concurrent request for the same {@code month} fails with status 409. Other months are not
   * blocked. The key names a parameter, so the WAR is compiled with {@code -parameters}.
   */
  @POST
  @Path("{month}")
  @Locked(key = "report:{month}", waitFor = "0")
  public String buildReport(
      @PathParam("month") String month, @QueryParam("seconds") @DefaultValue("3") int seconds)
      throws InterruptedException {
    Thread.sleep(Duration.ofSeconds(seconds)); // Simulates the work.
    return "Built " + month + " with fencing token " + lockContext.current().token() + ".\n";
  }
}
