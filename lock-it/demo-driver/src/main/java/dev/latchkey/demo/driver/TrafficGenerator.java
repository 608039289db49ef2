package dev.latchkey.demo.driver;

import static java.util.stream.Collectors.joining;

import dev.latchkey.demo.driver.ShopClient.Response;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Stream;

/** Generates load for the admin page: orders, checkouts, a contended key and a long-running job. */
final class TrafficGenerator implements AutoCloseable {
  private static final int INITIAL_STOCK = 1_000_000;
  private static final int LONG_JOB_MILLIS = 300_000;

  private final List<? extends ShopClient> nodes;
  private final ExecutorService clientExecutor = Executors.newVirtualThreadPerTaskExecutor();
  private final ConcurrentMap<String, Integer> outcomeCounts = new ConcurrentSkipListMap<>();

  /** Starts the client threads. */
  TrafficGenerator(List<? extends ShopClient> nodes) {
    this.nodes = nodes;
    ShopClient firstNode = nodes.getFirst();
    String ordersPath = "/vouchers/" + firstNode.createVoucher(INITIAL_STOCK) + "/orders";
    List<Long> productIds =
        Stream.of("Kettle", "Teapot")
            .map(name -> firstNode.createProduct(name, INITIAL_STOCK))
            .toList();

    startClients(1, 30_000, node -> node.runJob("REPORT", "year-end", LONG_JOB_MILLIS));
    startClients(
        2,
        3_000,
        node -> node.postJson(ordersPath, "user-" + nextRandomInt(INITIAL_STOCK), Map.of()));
    // Concurrent orders of one user, so that some find the lock busy.
    startClients(4, 200, node -> node.postJson(ordersPath, "repeat-buyer", Map.of()));
    startClients(
        1, 8_000, node -> submitCart(node, productIds.get(nextRandomInt(productIds.size()))));
    startClients(10, 1_200, node -> node.runJob("CHARGE", "card", 100 + nextRandomInt(500)));
    startClients(4, 500, node -> node.runJob("QUOTE", "europe", 200 + nextRandomInt(800)));
    startClients(1, 12_000, node -> node.runJob("REPRICE", "europe", 1_500));
    startClients(1, 2_000, node -> node.runJob("REPORT", "stock", 5_000 + nextRandomInt(10_000)));
    startClients(2, 6_000, node -> node.runJob("REPORT", "year-end", 2_000));
  }

  /** Formats the number of requests per outcome so far. */
  String formatOutcomeCounts() {
    return outcomeCounts.entrySet().stream()
        .map(outcome -> "%,d %s".formatted(outcome.getValue(), outcome.getKey()))
        .collect(joining(", "));
  }

  @Override
  public void close() {
    clientExecutor.shutdownNow();
    clientExecutor.close();
  }

  private static Response submitCart(ShopClient node, long productId) {
    return node.postJson(
        "/checkouts",
        "user-" + nextRandomInt(100),
        Map.of("items", List.of(Map.of("productId", productId, "quantity", 1))));
  }

  /**
   * Starts {@code clientCount} loops that each send {@code request} to a random node and then sleep
   * for up to {@code maxDelayMillis}.
   */
  private void startClients(
      int clientCount, int maxDelayMillis, Function<ShopClient, Response> request) {
    for (int i = 0; i < clientCount; i++) {
      var unused =
          clientExecutor.submit(
              () -> {
                while (true) {
                  outcomeCounts.merge(sendRequest(request), 1, Integer::sum);
                  Thread.sleep(Duration.ofMillis(nextRandomInt(maxDelayMillis)));
                }
              });
    }
  }

  private String sendRequest(Function<ShopClient, Response> request) {
    try {
      Response response = request.apply(nodes.get(nextRandomInt(nodes.size())));
      return response.status() < 300
          ? "succeeded"
          : response.getProblemType().replaceFirst(".*:", "");
    } catch (IllegalStateException e) {
      // The user may have stopped a node to see how the admin page reports it.
      return "no-response";
    }
  }

  private static int nextRandomInt(int bound) {
    return ThreadLocalRandom.current().nextInt(bound);
  }
}
