package dev.latchkey.internal.telemetry;

import dev.latchkey.internal.engine.AcquireStatus;
import dev.latchkey.internal.engine.LockEventListener;
import java.util.function.LongSupplier;

/**
 * Exports metrics and spans. It uses no OpenTelemetry type, so it loads without that library.
 * Implementations must be thread-safe.
 */
interface TelemetryExporter {
  TelemetryExporter NONE = (managerName, template, heldCount, waitingCount) -> new Series() {};

  /** Creates the series of one template. The suppliers provide the values of its gauges. */
  Series createSeries(
      String managerName, String template, LongSupplier heldCount, LongSupplier waitingCount);

  /** Unregisters all callbacks from the runtime, which may outlive the application. */
  default void close() {}

  /** The metrics and spans of one key template of one manager. */
  interface Series {
    default void recordWait(AcquireStatus status, long waitedNanos) {}

    default void recordHold(long heldNanos) {}

    default void recordBusy() {}

    default void recordUnavailable() {}

    default void recordLoss() {}

    default LockEventListener.Trace startTrace(int keyCount) {
      return LockEventListener.Trace.NONE;
    }
  }
}
