package dev.latchkey.demo.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The entry point of {@code scripts/demo}. */
public final class DemoMain {
  private DemoMain() {}

  /** The arguments are the mode, the path of the demo's jar, and the two HTTP ports. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<Integer> ports = List.of(Integer.valueOf(arguments[2]), Integer.valueOf(arguments[3]));
    DemoEnvironment demoEnvironment =
        new DemoEnvironment(
            Path.of(arguments[1]), Files.createTempDirectory("shop"), System.getenv(), System.out);
    List<String> violations;
    try (demoEnvironment) {
      violations =
          switch (arguments[0]) {
            case "serve" -> serveUntilStopped(demoEnvironment, ports);
            case "traffic" -> sendTrafficUntilStopped(ports);
            case "tour" -> new GuaranteeTour(demoEnvironment, ports, System.out).runScenarios();
            default ->
                new FlashSaleRun(
                        demoEnvironment.startNodes(
                            ports, DemoEnvironment.EXPERIMENTAL_ROUTES_ENABLED),
                        System.out)
                    .compareUnlockedAndLocked(1_000);
          };
    } catch (IllegalStateException e) {
      violations = List.of(String.valueOf(e.getMessage()));
    }
    violations.forEach(violation -> System.err.println("FAILED: " + violation));
    System.exit(violations.isEmpty() ? 0 : 1);
  }

  private static List<String> serveUntilStopped(
      DemoEnvironment demoEnvironment, List<Integer> ports) throws InterruptedException {
    InteractiveDemo.startNodes(demoEnvironment, ports, System.getenv(), System.out);
    Thread.sleep(Long.MAX_VALUE);
    return List.of();
  }

  private static List<String> sendTrafficUntilStopped(List<Integer> ports)
      throws InterruptedException {
    List<ShopClient> nodes =
        List.of(new ShopClient(1, ports.getFirst()), new ShopClient(2, ports.getLast()));
    try (TrafficGenerator trafficGenerator = new TrafficGenerator(nodes)) {
      System.out.println(
          "Sending requests until Ctrl-C. Admin page: "
              + nodes.getFirst().getUrl()
              + InteractiveDemo.ADMIN_PAGE_PATH);
      System.out.println("report:year-end is held for 5 minutes and has waiters. Try revoking it.");
      while (true) {
        Thread.sleep(Duration.ofSeconds(5));
        System.out.println(trafficGenerator.formatOutcomeCounts());
      }
    }
  }
}
