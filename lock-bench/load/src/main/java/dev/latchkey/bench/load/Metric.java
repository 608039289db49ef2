package dev.latchkey.bench.load;

import com.google.gson.annotations.SerializedName;
import java.util.Locale;

/**
 * A measured quantity, and its column in the report. The serialized names are those in result
 * files, and must not change.
 */
public enum Metric {
  RATE("Cycles/s", "%,.0f"),
  CALL_MICROS("µs per call", "%.3f"),
  @SerializedName("P50")
  P50_MILLIS("p50 ms", "%,.3f"),
  @SerializedName("P99")
  P99_MILLIS("p99 ms", "%,.3f"),
  @SerializedName("WAIT_P99")
  WAIT_P99_MILLIS("p99 wait ms", "%,.1f"),
  @SerializedName("BUSY")
  LOCK_UTILIZATION_PERCENT("Lock utilization %", "%.1f"),
  /** The share of the grants that went to the client with fewer grants. */
  @SerializedName("SMALLER_SHARE")
  MIN_CLIENT_SHARE_PERCENT("Min. client share %", "%.1f"),
  RECOVERY_SECONDS("Recovery s", "%.2f"),
  REFERENCE_RATE("Grants/s at 64 callers", "%,.0f"),
  RATE_BEFORE_STALL("Grants/s before", "%,.0f"),
  RATE_AFTER_STALL("Grants/s after", "%,.0f"),
  /** The number of calls that are waiting or holding when the stall ends. */
  BACKLOG("Backlog", "%,.0f"),
  FAILED_CALLS("Failed calls", "%,.0f"),
  REDIS_CPU_PERCENT_BEFORE_STALL("Redis CPU % before", "%.0f"),
  REDIS_CPU_PERCENT_AFTER_STALL("Redis CPU % after", "%.0f"),
  /** Per cycle. */
  @SerializedName("ALLOCATED")
  ALLOCATED_BYTES("Allocated B", "%,.0f"),
  /** Per cycle. */
  @SerializedName("REDIS_CPU")
  REDIS_CPU_MICROS("Redis CPU µs", "%,.1f"),
  /** Per cycle. */
  @SerializedName("COMMANDS")
  REDIS_COMMANDS("Redis commands", "%,.3f"),
  /** Per cycle. */
  @SerializedName("WAITS")
  WAIT_COMMANDS("WAITs", "%.2f"),
  @SerializedName("PING")
  PING_MILLIS("PING ms", "%.2f"),
  /** The mean cycle latency divided by {@link #PING_MILLIS}. */
  ROUND_TRIPS("Round trips per cycle", "%.2f"),
  /** Per cycle. */
  @SerializedName("RELAY_CPU")
  PROXY_CPU_MICROS("Proxy CPU µs", "%,.1f"),
  @SerializedName("HEAP")
  HEAP_BYTES_PER_LOCK("Heap B per lock", "%,.0f"),
  @SerializedName("LOST")
  LOST_LOCKS("Locks lost", "%,.0f"),
  /** JIT compilation time relative to the measurement time. Near zero after a complete warm-up. */
  @SerializedName("JIT")
  JIT_PERCENT("JIT %", "%.0f");

  private final String heading;
  private final String formatPattern;

  Metric(String heading, String formatPattern) {
    this.heading = heading;
    this.formatPattern = formatPattern;
  }

  public String getHeading() {
    return heading;
  }

  public String formatValue(double value) {
    if (this == RECOVERY_SECONDS && value >= RecoveryTime.NOT_RECOVERED_SECONDS) {
      return "not recovered";
    }
    // Listing 100,000 locks takes seconds, so its rate would otherwise be rounded to 0.
    return String.format(Locale.ROOT, this == RATE && value < 10 ? "%.2f" : formatPattern, value);
  }
}
