package dev.latchkey.demo.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The result of one flash sale. Orders, buyers and stock are read from the database.
 *
 * @param userCount the number of users, which is also the initial stock
 * @param buyerCount the number of distinct users with an order
 * @param statusCounts the number of responses per HTTP status
 */
record FlashSaleResult(
    int userCount,
    int orderCount,
    int buyerCount,
    int remainingStock,
    Map<Integer, Integer> statusCounts,
    double requestsPerSecond,
    double medianMillis,
    double p99Millis) {
  static final String TABLE_HEADER =
      "          orders  duplicates  unserved users  stock left  requests/s  p50 ms  p99 ms";

  String formatRow(String label) {
    return String.format(
        Locale.ROOT,
        "%-8s%,8d%,12d%,16d%,12d%,12.0f%8.1f%8.1f",
        label,
        orderCount,
        orderCount - buyerCount,
        userCount - buyerCount,
        remainingStock,
        requestsPerSecond,
        medianMillis,
        p99Millis);
  }

  List<String> findViolations() {
    List<String> violations = new ArrayList<>();
    if (orderCount > buyerCount) {
      violations.add((orderCount - buyerCount) + " orders are duplicates.");
    }
    if (buyerCount < userCount) {
      violations.add((userCount - buyerCount) + " users have no order.");
    }
    if (remainingStock < 0 || orderCount + remainingStock != userCount) {
      violations.add(
          "The initial stock was "
              + userCount
              + ", but there are "
              + orderCount
              + " orders and a remaining stock of "
              + remainingStock
              + ".");
    }
    if (statusCounts.getOrDefault(201, 0) != orderCount
        || !Set.of(201, 409).containsAll(statusCounts.keySet())) {
      violations.add(
          "There are "
              + orderCount
              + " orders, but the response counts by HTTP status were "
              + statusCounts
              + ".");
    }
    return violations;
  }
}
