package dev.latchkey.internal.redis.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.util.HashedWheelTimer;
import java.lang.reflect.Field;
import java.time.Duration;
import org.redisson.connection.ServiceManager;

/**
 * Replaces Redisson's timer, whose non-daemon thread would keep the JVM running after {@code main}
 * returns. Redisson has no setting for it, as it has for its event loop and its executor.
 */
final class DaemonTimer {
  private static final long MAX_TICK_MILLIS = 100;
  private static final int WHEEL_SIZE = 1_024;

  private DaemonTimer() {}

  /**
   * Must be called before the first connect, which starts the timer. Redisson stops the new one.
   *
   * @param timeout the command timeout, which a tick must be shorter than
   */
  static void installTimer(ServiceManager services, Duration timeout) {
    long tickMillis = Math.min(MAX_TICK_MILLIS, timeout.toMillis() / 2);
    try {
      Field timerField = ServiceManager.class.getDeclaredField("timer");
      timerField.setAccessible(true);
      services.getTimer().stop();
      timerField.set(
          services,
          new HashedWheelTimer(
              RedissonTransport.createThreadFactory("latchkey-io-timer"),
              tickMillis,
              MILLISECONDS,
              WHEEL_SIZE,
              /* leakDetection= */ false));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "This Redisson version has no field ServiceManager.timer. Use the version in lock-cdi's"
              + " POM.",
          e);
    }
  }
}
