package dev.latchkey.it;

import dev.latchkey.LockHandle;
import dev.latchkey.LockKey;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockResource;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.Locked;
import dev.latchkey.OnBusy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/** Acquires locks in each way that produces different metrics or spans. */
@Path("/it/telemetry")
@Produces(MediaType.TEXT_PLAIN)
@ApplicationScoped
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class TelemetryResource {
  private static final int BATCH_SIZE = 500;

  @Inject LockManager locks;
  @Inject LockedOperations operations;
  @Inject LossObservers observers;

  @Inject
  @LockResource("observer")
  LockManager unavailableManager;

  /** Locked methods, each with its own key template. */
  @ApplicationScoped
  public static class LockedOperations {
    @Locked(key = "locked:{async}", waitFor = "forever")
    public CompletionStage<String> lockAsync(@LockKey("async") String key) {
      return CompletableFuture.completedFuture("ran");
    }

    @Locked(
        key = {"free:{pair}", "locked:{pair}"},
        onBusy = OnBusy.SKIP)
    public void lockPair(@LockKey("pair") String key) {}
  }

  @POST
  @Path("async/{key}")
  public String lockAsync(@PathParam("key") String key) {
    return operations.lockAsync(key).toCompletableFuture().join();
  }

  @POST
  @Path("pair/{key}")
  public void lockPair(@PathParam("key") String key) {
    operations.lockPair(key);
  }

  @POST
  @Path("unreleased/{key}")
  public long acquireWithoutRelease(@PathParam("key") String key) {
    return locks.acquire(LockRequest.of(key).template("unreleased")).token();
  }

  @POST
  @Path("loss-reason/{key}")
  public String awaitLossReason(@PathParam("key") String key) {
    return observers.getSignal("sync " + key).join().reason();
  }

  @POST
  @Path("unavailable/{key}")
  public String acquireFromUnavailableManager(@PathParam("key") String key) {
    // Caught here, or the container would record the exception on its own span.
    try {
      unavailableManager
          .acquire(LockRequest.of(key).template("unavailable-store").waitFor(Duration.ZERO))
          .close();
      return "ran";
    } catch (LockUnavailableException e) {
      return "unavailable";
    }
  }

  /**
   * Acquires and releases a range of keys, each with its own template. Returns the used heap in
   * bytes after a GC.
   */
  @POST
  @Path("cycle/{from}/{to}")
  public long cycleKeys(@PathParam("from") int startIndex, @PathParam("to") int endIndex) {
    for (int batchStart = startIndex; batchStart < endIndex; batchStart += BATCH_SIZE) {
      IntStream.range(batchStart, Math.min(batchStart + BATCH_SIZE, endIndex))
          .mapToObj(i -> "cycled:" + i)
          .map(key -> locks.acquireAsync(LockRequest.of(key).template(key).waitForever()))
          .map(acquisition -> acquisition.thenAccept(LockHandle::close).toCompletableFuture())
          .toList()
          .forEach(CompletableFuture::join);
    }
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
