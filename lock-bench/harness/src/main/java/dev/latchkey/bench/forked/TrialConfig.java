package dev.latchkey.bench.forked;

import com.google.gson.Gson;
import dev.latchkey.bench.load.TimingConfig;
import dev.latchkey.bench.load.Workload;
import dev.latchkey.bench.peers.RedisEndpoint;
import dev.latchkey.bench.report.Variant;

/**
 * What a forked JVM measures.
 *
 * @param useDelayProxy whether to connect through a {@link DelayProxy}, which adds 1 ms
 */
public record TrialConfig(
    Variant variant,
    Workload workload,
    RedisEndpoint endpoint,
    boolean useDelayProxy,
    TimingConfig timing) {
  static TrialConfig parseJson(String json) {
    return new Gson().fromJson(json, TrialConfig.class);
  }

  public String formatJson() {
    return new Gson().toJson(this);
  }
}
