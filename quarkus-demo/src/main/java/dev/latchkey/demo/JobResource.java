package dev.latchkey.demo;

import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import org.jspecify.annotations.Nullable;

/** The REST resource for {@link JobService}. It responds when the job has ended. */
@Path("/jobs")
public class JobResource {
  /** Selects the method of {@link JobService}. */
  public enum Kind {
    REPORT,
    CHARGE,
    QUOTE,
    REPRICE
  }

  /**
   * The request body of {@code POST /jobs}.
   *
   * @param name part of the lock key
   * @param millis how long the job holds the lock
   */
  public record Job(@Nullable Kind kind, @Nullable String name, @Nullable Integer millis) {}

  private static final int MAX_DURATION_MILLIS = 600_000;

  private final JobService jobService;

  JobResource(JobService jobService) {
    this.jobService = jobService;
  }

  @POST
  @Consumes(MediaType.APPLICATION_JSON)
  public void runJob(@Nullable Job body) {
    Job job = RequestValidator.requirePresent("The body", body);
    String name = RequestValidator.requireText("name", job.name());
    int durationMillis = RequestValidator.requireAtLeast(0, "millis", job.millis());
    if (durationMillis > MAX_DURATION_MILLIS) {
      throw ProblemType.BAD_INPUT.createException(
          "millis must be " + MAX_DURATION_MILLIS + " or less.");
    }
    switch (RequestValidator.requirePresent("kind", job.kind())) {
      case REPORT -> jobService.writeReport(name, durationMillis);
      case CHARGE -> jobService.chargePayment(name, durationMillis);
      case QUOTE -> jobService.quotePrice(name, durationMillis);
      case REPRICE -> jobService.updatePrices(name, durationMillis);
    }
  }
}
