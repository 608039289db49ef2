package dev.latchkey.demo.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.latchkey.fixtures.PortAllocator;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.redis.RedisLockManager;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Starts the nodes as {@code scripts/demo --serve} does, and parses the page URL and admin token
 * from the output.
 */
final class InteractiveDemoFixture implements AutoCloseable {
  static final Path DEMO_JAR = Path.of("../../quarkus-demo/target/quarkus-app/quarkus-run.jar");

  final RedisServer redis = new RedisServer();
  final List<ShopNode> nodes;
  final String adminPageUrl;
  final String adminToken;

  /** A third node, with which a test acquires specific locks. */
  final RedisLockManager lockManager;

  private final DemoEnvironment demoEnvironment;

  InteractiveDemoFixture(Path dataDirectory) {
    Map<String, String> environmentVariables =
        Map.of(
            "LOCK_REDIS_ADDRESS",
            redis.getAddress(),
            "LOCK_REDIS_TRUST_EMPTY_STORE",
            "true",
            "LOCK_MANAGERS_LOCAL_STORE",
            "memory");
    demoEnvironment =
        new DemoEnvironment(DEMO_JAR, dataDirectory, environmentVariables, System.out);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    nodes =
        InteractiveDemo.startNodes(
            demoEnvironment,
            List.of(PortAllocator.findFreePort(), PortAllocator.findFreePort()),
            environmentVariables,
            new PrintStream(output, true, UTF_8));
    adminPageUrl = extractValueAfter("Admin page:", output.toString(UTF_8));
    adminToken = extractValueAfter("Admin token:", output.toString(UTF_8));
    lockManager =
        RedisLockManager.open(
            Map.of(
                "lock.redis.address",
                redis.getAddress(),
                "lock.redis.trust-empty-store",
                "true",
                "lock.shutdown-timeout",
                "0"));
  }

  static String extractValueAfter(String label, String output) {
    return Pattern.compile(label + " +(.+)")
        .matcher(output)
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  @Override
  public void close() {
    lockManager.close();
    demoEnvironment.close();
    redis.close();
  }
}
