package dev.latchkey.demo.driver;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/**
 * Runs the flash sale: each user sends {@code REQUESTS_PER_USER} concurrent requests, split evenly
 * between the nodes.
 */
final class FlashSaleRun {
  private static final int REQUESTS_PER_USER = 8;
  private static final int CONCURRENT_USERS = 8;

  private final List<ShopNode> nodes;
  private final PrintStream out;

  FlashSaleRun(List<ShopNode> nodes, PrintStream out) {
    this.nodes = nodes;
    this.out = out;
  }

  /**
   * Runs the sale without and with the lock, and returns the invariant violations of the locked
   * run.
   */
  List<String> compareUnlockedAndLocked(int userCount) {
    out.printf(
        "%n%,d users each send %d requests concurrently, for a stock of %,d.%n",
        userCount, REQUESTS_PER_USER, userCount);
    runSale("Warming up", "unlocked-orders", userCount / 5);
    runSale("Warming up", "orders", userCount / 5);
    FlashSaleResult unlockedResult = runSale("No lock", "unlocked-orders", userCount);
    FlashSaleResult lockedResult = runSale("@Locked", "orders", userCount);
    out.println();
    out.println(FlashSaleResult.TABLE_HEADER);
    out.println(unlockedResult.formatRow("No lock"));
    out.println(lockedResult.formatRow("@Locked"));
    List<String> violations = lockedResult.findViolations();
    if (violations.isEmpty()) {
      out.printf("%nWith @Locked every user has exactly one order, and no stock was oversold.%n");
    }
    return violations;
  }

  private FlashSaleResult runSale(String label, String route, int userCount) {
    String voucherPath = "/vouchers/" + nodes.getFirst().createVoucher(userCount);
    Histogram latencyMicros = new ConcurrentHistogram(3);
    Map<Integer, Integer> statusCounts = new ConcurrentHashMap<>();
    AtomicInteger completedUserCount = new AtomicInteger();
    out.printf("%-11s", label);
    long startNanos = System.nanoTime();
    runConcurrently(
        CONCURRENT_USERS,
        workerIndex -> {
          for (int userIndex = workerIndex; userIndex < userCount; userIndex += CONCURRENT_USERS) {
            String userId = "user-" + userIndex;
            runConcurrently(
                REQUESTS_PER_USER,
                requestIndex -> {
                  long sentNanos = System.nanoTime();
                  statusCounts.merge(
                      nodes
                          .get(requestIndex % nodes.size())
                          .postJson(voucherPath + "/" + route, userId, Map.of())
                          .status(),
                      1,
                      Integer::sum);
                  latencyMicros.recordValue(NANOSECONDS.toMicros(System.nanoTime() - sentNanos));
                });
            if (completedUserCount.incrementAndGet() % 25 == 0) {
              out.print('.');
              out.flush();
            }
          }
        });
    double elapsedSeconds = (System.nanoTime() - startNanos) / 1e9;
    out.println();
    JsonNode orders = nodes.getLast().getJson(voucherPath + "/orders");
    return new FlashSaleResult(
        userCount,
        orders.size(),
        Set.copyOf(orders.findValuesAsText("userId")).size(),
        nodes.getLast().getJson(voucherPath).get("stock").asInt(),
        statusCounts,
        userCount * REQUESTS_PER_USER / elapsedSeconds,
        latencyMicros.getValueAtPercentile(50) / 1e3,
        latencyMicros.getValueAtPercentile(99) / 1e3);
  }

  private static void runConcurrently(int taskCount, IntConsumer task) {
    try {
      CompletableFuture.allOf(
              IntStream.range(0, taskCount)
                  .mapToObj(
                      i ->
                          CompletableFuture.runAsync(
                              () -> task.accept(i), Thread::startVirtualThread))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      throw new IllegalStateException(String.valueOf(requireNonNull(e.getCause()).getMessage()), e);
    }
  }
}
