package dev.latchkey.bench.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * Runs the callers in bursts, and pauses them after each burst so that the JIT compiler can run.
 * Without the pauses, a hundred busy threads on two cores starve the compiler, and the library with
 * the most threads still runs unoptimized code after 10 s.
 */
final class JitWarmUp {
  /** A multiple of the invocation count at which HotSpot optimizes a method. */
  private static final long MIN_CYCLE_COUNT = 20_000;

  private static final double BURST_SECONDS = 0.15;

  /** The compiler counts as idle in a burst if its compilation time is at most this. */
  private static final long IDLE_COMPILATION_MILLIS = 15;

  private static final int MIN_IDLE_BURSTS = 3;
  private static final long CPU_POLL_MILLIS = 20;
  private static final int MAX_CPU_POLLS = 25;

  private JitWarmUp() {}

  static void runBursts(CycleRunner runner, TimingConfig timing) throws InterruptedException {
    long deadlineNanos = System.nanoTime() + (long) (timing.warmUpSeconds() * 1e9);
    long cycleCount = 0;
    int idleBurstCount = 0;
    while ((idleBurstCount < MIN_IDLE_BURSTS || cycleCount < MIN_CYCLE_COUNT)
        && deadlineNanos - System.nanoTime() > 0) {
      long compilationStartMillis = getCompilationMillis();
      runner.runForSeconds(BURST_SECONDS);
      runner.requestPause();
      awaitIdleCpu();
      runner.resumeCallers();
      cycleCount += runner.drainLatencies(null).getTotalCount();
      boolean compilerIdle =
          getCompilationMillis() - compilationStartMillis <= IDLE_COMPILATION_MILLIS;
      idleBurstCount = compilerIdle ? idleBurstCount + 1 : 0;
    }
    if (!timing.adaptiveWarmUp()) {
      runner.runForSeconds((deadlineNanos - System.nanoTime()) / 1e9);
    }
  }

  static long getCompilationMillis() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
  }

  /** Waits until this JVM uses less than half a core, for at most 500 ms. */
  private static void awaitIdleCpu() throws InterruptedException {
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    for (int i = 0; i < MAX_CPU_POLLS; i++) {
      long cpuStartNanos = system.getProcessCpuTime();
      Thread.sleep(CPU_POLL_MILLIS);
      if (system.getProcessCpuTime() - cpuStartNanos < MILLISECONDS.toNanos(CPU_POLL_MILLIS / 2)) {
        return;
      }
    }
  }
}
