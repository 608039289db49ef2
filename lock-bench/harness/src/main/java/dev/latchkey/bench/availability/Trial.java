package dev.latchkey.bench.availability;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.latchkey.fixtures.RedisDeployment;
import java.io.IOException;
import java.time.Duration;

/** One occurrence of an event, measured for both libraries at the same time. */
record Trial(LibraryResult latchkey, LibraryResult redisson) {
  private static final Duration WARM_UP = Duration.ofSeconds(2);

  /** Exceeds Latchkey's lease, so that a lock that is no longer renewed expires. */
  private static final long MIN_OBSERVATION_NANOS = SECONDS.toNanos(16);

  private static final long MAX_OBSERVATION_NANOS = SECONDS.toNanos(40);

  static Trial measureEvent(Event event, RedisDeployment redis)
      throws IOException, InterruptedException {
    try (FaultInjector injector = new FaultInjector(event, redis);
        LibraryLoad latchkey = new LibraryLoad("latchkey", injector::isAffectedSlot);
        LibraryLoad redisson = new LibraryLoad("redisson", injector::isAffectedSlot)) {
      redisson.startLoad(() -> new RedissonNode(redis.getSettings()));
      latchkey.startLoad(() -> new LatchkeyNode(redis.getSettings()));
      Thread.sleep(WARM_UP);
      latchkey.resetCounters();
      redisson.resetCounters();
      long startNanos = System.nanoTime();
      injector.injectFault();
      long promotionNanos = System.nanoTime();
      long elapsedNanos;
      do {
        Thread.sleep(100);
        elapsedNanos = System.nanoTime() - startNanos;
      } while (elapsedNanos < MIN_OBSERVATION_NANOS
          || (elapsedNanos < MAX_OBSERVATION_NANOS
              && !(latchkey.isGranting() && redisson.isGranting())));
      return new Trial(
          latchkey.collectResult(startNanos, promotionNanos),
          redisson.collectResult(startNanos, promotionNanos));
    }
  }
}
