package dev.latchkey.bench.app;

import dev.latchkey.bench.load.KeyPattern;
import dev.latchkey.bench.load.LatchkeyClient;
import dev.latchkey.bench.load.LoadGenerator;
import dev.latchkey.bench.load.LockClient;
import dev.latchkey.bench.load.LockKind;
import dev.latchkey.bench.load.TimingConfig;
import dev.latchkey.bench.load.Workload;
import dev.latchkey.redis.RedisLockManager;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;

/** Generates load inside the container, so that the measurement excludes HTTP. */
@Path("load")
@ApplicationScoped
public class LoadResource {
  @Inject OrderService orderService;

  @POST
  @Produces(MediaType.TEXT_PLAIN)
  public String measureLoad(
      @QueryParam("useAnnotation") boolean useAnnotation,
      @QueryParam("warmUpSeconds") double warmUpSeconds,
      @QueryParam("adaptiveWarmUp") boolean adaptiveWarmUp,
      @QueryParam("measurementSeconds") double measurementSeconds)
      throws InterruptedException {
    try (RedisLockManager probeManager =
        RedisLockManager.open(
            Map.of(
                "lock.redis.address",
                System.getenv("LOCK_REDIS_ADDRESS"),
                "lock.redis.trust-empty-store",
                "true"))) {
      LockClient client =
          new OrderServiceClient(orderService, useAnnotation, new LatchkeyClient(probeManager));
      LoadGenerator generator =
          new LoadGenerator(Workload.of(64, KeyPattern.PRIVATE), client, client);
      generator.startCallers();
      try {
        generator.runWarmUp(new TimingConfig(warmUpSeconds, adaptiveWarmUp, measurementSeconds));
        return generator.measureCycles(measurementSeconds, List.of()).formatLine();
      } finally {
        generator.stopCallers();
      }
    }
  }

  /** Locks through {@code orderService}, with each workload key as the user ID. */
  private record OrderServiceClient(
      OrderService orderService, boolean useAnnotation, LockClient probeClient)
      implements LockClient {
    @Override
    public LockExecutor createExecutor(LockKind kind, List<String> keys) {
      String userId = keys.getFirst();
      return useAnnotation
          ? criticalSection -> orderService.runWithAnnotation(userId, criticalSection)
          : criticalSection -> orderService.runWithLockManager(userId, criticalSection);
    }

    @Override
    public boolean isFree(String userId) {
      return probeClient.isFree(OrderService.KEY_PREFIX + userId);
    }
  }
}
