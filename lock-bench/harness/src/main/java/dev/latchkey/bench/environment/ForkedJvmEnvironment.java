package dev.latchkey.bench.environment;

import dev.latchkey.bench.forked.TrialConfig;
import dev.latchkey.bench.load.Sample;
import dev.latchkey.bench.load.Workload;
import dev.latchkey.bench.report.Variant;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;

/** Measures each variant in its own JVM. All JVMs use the same Redis deployment. */
public final class ForkedJvmEnvironment implements BenchmarkEnvironment {
  private final RunConfig config;
  private final Class<?> mainClass;
  private final Workload workload;
  private final RedisTopology topology;
  private final RedisDeployment redis;
  private final Map<Variant, ForkedJvm> idleJvms = new EnumMap<>(Variant.class);

  public ForkedJvmEnvironment(
      RunConfig config, Class<?> mainClass, Workload workload, RedisTopology topology) {
    this.config = config;
    this.mainClass = mainClass;
    this.workload = workload;
    this.topology = topology;
    this.redis = topology.startDeployment();
  }

  @Override
  public Sample measureVariant(Variant variant) throws IOException, InterruptedException {
    ForkedJvm jvm = idleJvms.remove(variant);
    if (jvm == null) {
      jvm = startJvm(variant);
    }
    Sample sample = jvm.requestMeasurement();
    // An idle JVM that renews background locks would add load to the other variants.
    if (config.reuseJvms() && workload.backgroundLockCount() == 0) {
      idleJvms.put(variant, jvm);
    } else {
      jvm.stopProcess();
    }
    return sample;
  }

  @Override
  public void close() throws IOException {
    try (redis) {
      for (ForkedJvm jvm : idleJvms.values()) {
        jvm.stopProcess();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private ForkedJvm startJvm(Variant variant) {
    // A client that is still connected would treat FLUSHALL as data loss.
    if (idleJvms.isEmpty()) {
      redis.getServers().stream()
          .filter(RedisServer::isPrimary)
          .forEach(server -> server.sendCommand("FLUSHALL"));
    }
    boolean useDelayProxy = topology == RedisTopology.DELAYED;
    return new ForkedJvm(
        config,
        mainClass,
        new TrialConfig(
            variant, workload, RedisTopology.getEndpoint(redis), useDelayProxy, config.timing()));
  }
}
