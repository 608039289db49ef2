package dev.latchkey.demo.driver;

import dev.latchkey.fixtures.ChildProcess;
import dev.latchkey.fixtures.RedisServer;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Owns the processes of a demo run: the shop nodes, and Redis unless {@code LOCK_REDIS_ADDRESS} is
 * set.
 */
final class DemoEnvironment implements AutoCloseable {
  /** The environment variable that enables the shop's experimental routes. */
  static final Map<String, String> EXPERIMENTAL_ROUTES_ENABLED = Map.of("SHOP_CONTROLS", "true");

  private static final String REDIS_ADDRESS_VARIABLE = "LOCK_REDIS_ADDRESS";

  private final Path demoJar;
  private final Path dataDirectory;
  private final Map<String, String> environmentVariables;
  private final PrintStream out;
  private final Deque<Runnable> cleanupActions = new ArrayDeque<>();

  DemoEnvironment(
      Path demoJar, Path dataDirectory, Map<String, String> environmentVariables, PrintStream out) {
    this.demoJar = demoJar;
    this.dataDirectory = dataDirectory;
    this.environmentVariables = environmentVariables;
    this.out = out;
  }

  RedisServer startRedis(String role) {
    RedisServer redis = new RedisServer();
    cleanupActions.push(redis::close);
    out.println("Started " + role + " on " + redis.getAddress());
    return redis;
  }

  /** Starts one node per port, sequentially, because the first node creates the database. */
  List<ShopNode> startNodes(List<Integer> ports, Map<String, String> additionalVariables) {
    Map<String, String> nodeVariables = new HashMap<>(environmentVariables);
    nodeVariables.putAll(additionalVariables);
    if (nodeVariables.getOrDefault(REDIS_ADDRESS_VARIABLE, "").isBlank()) {
      nodeVariables.put(REDIS_ADDRESS_VARIABLE, startRedis("Redis").getAddress());
      nodeVariables.put("LOCK_REDIS_TRUST_EMPTY_STORE", "true");
    } else {
      out.println("Using the Redis address in " + REDIS_ADDRESS_VARIABLE);
    }
    List<ShopNode> nodes = new ArrayList<>();
    for (int port : ports) {
      out.print("Starting node " + (nodes.size() + 1) + " ... ");
      out.flush();
      // The runs are too short to benefit from the C2 compiler.
      ChildProcess process =
          ChildProcess.startJava(
              List.of(
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-Dshop.data-directory=" + dataDirectory.toAbsolutePath(),
                  "-Dquarkus.http.port=" + port,
                  "-jar",
                  demoJar.toString()),
              nodeVariables);
      cleanupActions.push(process::close);
      process.awaitOutput("Listening on");
      nodes.add(new ShopNode(nodes.size() + 1, port, process));
      out.println(nodes.getLast().getUrl());
    }
    nodes.forEach(ShopNode::verifyRedisAvailable);
    return nodes;
  }

  @Override
  public void close() {
    cleanupActions.forEach(Runnable::run);
  }
}
