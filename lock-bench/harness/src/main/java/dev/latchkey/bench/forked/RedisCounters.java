package dev.latchkey.bench.forked;

import dev.latchkey.bench.load.CumulativeCounters;
import dev.latchkey.bench.load.Metric;
import dev.latchkey.bench.peers.RedisEndpoint;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import redis.clients.jedis.Jedis;

/** Counters from {@code INFO}, summed over all servers of an endpoint, including replicas. */
final class RedisCounters implements CumulativeCounters {
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final Pattern CPU_SECONDS = Pattern.compile("used_cpu_(?:sys|user):([\\d.]+)");
  private static final Pattern WAIT_COUNT = Pattern.compile("cmdstat_wait:calls=(\\d+)");
  private static final Pattern COMMAND_COUNT = Pattern.compile("total_commands_processed:(\\d+)");

  private final List<Jedis> connections;
  private final boolean replicated;

  RedisCounters(RedisEndpoint endpoint) {
    connections = endpoint.ports().stream().map(RedisCounters::openConnection).toList();
    replicated = endpoint.mode().equals("master-replica");
  }

  /** Opens a connection for the harness's own commands, with a timeout that tolerates overload. */
  static Jedis openConnection(int port) {
    return new Jedis(RedisEndpoint.HOST, port, TIMEOUT_MILLIS);
  }

  @Override
  public Map<Metric, Double> readValues() {
    double cpuMicros = 1e6 * sumInfoFields("cpu", CPU_SECONDS);
    return replicated
        ? Map.of(
            Metric.REDIS_CPU_MICROS,
            cpuMicros,
            Metric.WAIT_COMMANDS,
            sumInfoFields("commandstats", WAIT_COUNT))
        : Map.of(Metric.REDIS_CPU_MICROS, cpuMicros);
  }

  /** The count includes commands run by scripts, and the {@code INFO} of each earlier read. */
  double readCommandCount() {
    return sumInfoFields("stats", COMMAND_COUNT);
  }

  private double sumInfoFields(String section, Pattern fieldPattern) {
    return connections.stream()
        .flatMap(connection -> fieldPattern.matcher(connection.info(section)).results())
        .collect(Collectors.summingDouble(match -> Double.parseDouble(match.group(1))));
  }
}
