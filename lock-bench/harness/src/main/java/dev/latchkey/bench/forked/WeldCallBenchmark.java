package dev.latchkey.bench.forked;

import dev.latchkey.bench.app.OrderService;
import jakarta.enterprise.inject.se.SeContainer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jboss.weld.environment.se.Weld;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** JMH benchmarks of a complete locked call to a bean in Weld. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls startContainer().
public class WeldCallBenchmark {
  private static final int REENTRY_COUNT = 1_000;

  // A strong reference: a logger that is garbage-collected loses its level.
  private static final Logger WELD_LOGGER = Logger.getLogger("org.jboss.weld");

  private SeContainer container;
  private OrderService orderService;

  // Mutable fields, to prevent constant folding of the key and dead-code elimination.
  String userId = "alice";
  long callCount;
  Runnable criticalSection = () -> callCount++;

  @Setup
  public void startContainer() {
    WELD_LOGGER.setLevel(Level.WARNING);
    container = new Weld().initialize();
    orderService = container.select(OrderService.class).get();
  }

  @TearDown
  public void stopContainer() {
    container.close();
  }

  @Benchmark
  public void callLockManager() {
    orderService.runWithLockManager(userId, criticalSection);
  }

  @Benchmark
  public void callAnnotatedMethod() {
    orderService.runWithAnnotation(userId, criticalSection);
  }

  /** The cost of the outer call is amortized over {@code REENTRY_COUNT} re-entries. */
  @Benchmark
  @OperationsPerInvocation(REENTRY_COUNT)
  public void reenterAnnotatedMethod() {
    runWithLockHeld(
        () -> {
          for (int i = 0; i < REENTRY_COUNT; i++) {
            callAnnotatedMethod();
          }
        });
  }

  void runWithLockHeld(Runnable task) {
    orderService.runWithAnnotation(userId, task);
  }
}
