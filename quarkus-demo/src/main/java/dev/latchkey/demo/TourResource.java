package dev.latchkey.demo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.LockContext;
import dev.latchkey.LockException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/**
 * Holds a lock for a given duration, and logs timestamped events that {@code scripts/demo --tour}
 * parses.
 */
@Path("/tour")
public class TourResource {
  /** Selects the method of {@link TourLockService}. */
  public enum Kind {
    RENEWED,
    FIXED,
    FAIR,
    QUORUM
  }

  /**
   * The request body of {@code POST /tour}.
   *
   * @param actor identifies this request in the logged events
   * @param millis how long to hold {@code keys}
   */
  @Schema(name = "Visit")
  public record HoldRequest(String actor, Kind kind, List<String> keys, int millis) {}

  private static final Logger LOG = System.getLogger("tour");

  private final ExperimentalRoutes experimentalRoutes;
  private final TourLockService lockService;
  private final LockContext lockContext;

  TourResource(
      ExperimentalRoutes experimentalRoutes, TourLockService lockService, LockContext lockContext) {
    this.experimentalRoutes = experimentalRoutes;
    this.lockService = lockService;
    this.lockContext = lockContext;
  }

  @POST
  @Consumes(MediaType.APPLICATION_JSON)
  public void holdLock(HoldRequest request) {
    experimentalRoutes.requireEnabled();
    String actorId = RequestValidator.requireText("actor", request.actor());
    List<String> keys = parseKeys(request.keys());
    BiConsumer<List<String>, Runnable> lockedMethod =
        switch (RequestValidator.requirePresent("kind", request.kind())) {
          case RENEWED -> lockService::runWithRenewedLease;
          case FIXED -> lockService::runWithFixedLease;
          case FAIR -> lockService::runWithFairLock;
          case QUORUM -> lockService::runOnQuorum;
        };
    logEvent(actorId, "requests");
    try {
      lockedMethod.accept(keys, () -> simulateWork(actorId, keys.getFirst(), request.millis()));
    } catch (LockException e) {
      logEvent(actorId, "catches " + e.getClass().getSimpleName());
    }
  }

  private static List<String> parseKeys(List<String> keys) {
    int keyCount = RequestValidator.requirePresent("keys", keys).size();
    if (keyCount < 1 || keyCount > LockRequest.MAX_KEYS) {
      throw ProblemType.BAD_INPUT.createException(
          "keys must have 1 to " + LockRequest.MAX_KEYS + " elements, but has " + keyCount + ".");
    }
    return keys.stream()
        .map(key -> RequestValidator.requireText("An element of keys", key))
        .toList();
  }

  private void simulateWork(String actorId, String key, int durationMillis) {
    LockHandle handle = lockContext.current();
    logEvent(actorId, "acquires the lock, fencing token " + handle.token("tour:" + key));
    var unused =
        handle.whenLost().thenRun(() -> logEvent(actorId, "loses the lock (whenLost completes)"));
    new CompletableFuture<Boolean>().completeOnTimeout(true, durationMillis, MILLISECONDS).join();
    logEvent(actorId, "finishes its work");
  }

  private static void logEvent(String actorId, String event) {
    LOG.log(Level.INFO, "event|" + Instant.now() + "|" + actorId + "|" + event);
  }
}
