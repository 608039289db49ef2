package dev.latchkey.demo.driver;

import static dev.latchkey.demo.driver.TourScenario.ACQUIRED;
import static dev.latchkey.demo.driver.TourScenario.CAUGHT;
import static dev.latchkey.demo.driver.TourScenario.FINISHED;
import static dev.latchkey.demo.driver.TourScenario.LOST;

import dev.latchkey.demo.driver.TourScenario.Actor;
import dev.latchkey.fixtures.RedisServer;
import java.io.PrintStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Demonstrates each guarantee on two nodes, and verifies it against their logs. */
final class GuaranteeTour {
  private static final String RENEWED = "RENEWED";

  private final PrintStream out;
  private final List<RedisServer> quorumServers;
  private final ShopNode firstNode;
  private final ShopNode secondNode;
  private final List<String> violations = new ArrayList<>();

  GuaranteeTour(DemoEnvironment demoEnvironment, List<Integer> ports, PrintStream out) {
    this.out = out;
    this.quorumServers =
        Stream.generate(() -> demoEnvironment.startRedis("a Redis quorum member"))
            .limit(3)
            .toList();
    Map<String, String> variables = new HashMap<>(DemoEnvironment.EXPERIMENTAL_ROUTES_ENABLED);
    variables.put("SHOP_QUORUM_MANAGER", "quorum");
    variables.put("LOCK_MANAGERS_QUORUM_REDIS_MODE", "quorum");
    variables.put("LOCK_MANAGERS_QUORUM_REDIS_TRUST_EMPTY_STORE", "true");
    variables.put(
        "LOCK_MANAGERS_QUORUM_REDIS_ADDRESS",
        quorumServers.stream().map(RedisServer::getAddress).collect(Collectors.joining(",")));
    List<ShopNode> nodes = demoEnvironment.startNodes(ports, variables);
    this.firstNode = nodes.getFirst();
    this.secondNode = nodes.getLast();
  }

  /** Returns the expectations that were not met. */
  List<String> runScenarios() {
    TourScenario warmUp = new TourScenario();
    Stream.of(firstNode, secondNode)
        .forEach(node -> warmUp.startActor(node, "QUORUM", 0, "warm-up"));
    warmUp.awaitCompletion();
    runScenario(
        "Mutual exclusion across nodes",
        "B acquired the lock after A finished, with a higher fencing token.",
        scenario -> checkMutualExclusion(scenario, 600));
    runScenario(
        "Renewal extends a lease of 1 s",
        "A held the lock for 2.5 s without losing it.",
        scenario -> checkMutualExclusion(scenario, 2_500));
    runScenario(
        "A fixed lease of 1 s expires",
        "B acquired the lock while A was still running, and A was notified of the loss.",
        this::checkFixedLeaseExpiry);
    runScenario(
        "Fair (FIFO) order across nodes",
        "The waiters acquired the lock in request order.",
        this::checkFairOrder);
    runScenario(
        "Multi-key acquisition is all-or-nothing",
        "B waited for all of its keys, and C acquired the key tea meanwhile.",
        this::checkMultiKeyAcquisition);
    runScenario(
        "A quorum of three loses a server",
        "A kept the lock, and B acquired it afterwards.",
        this::checkQuorumServerFailure);
    runScenario(
        "A holder is killed, with a lease of 1 s",
        "B acquired the lock after the lease expired.",
        this::checkHolderCrash);
    return violations;
  }

  private boolean checkMutualExclusion(TourScenario scenario, int holdMillis) {
    Actor a = scenario.startActor(firstNode, RENEWED, holdMillis, "tea").awaitEvent(ACQUIRED);
    Actor b = scenario.startActor(secondNode, RENEWED, 100, "tea");
    scenario.awaitCompletion();
    return b.acquiredAfter(a) && !a.hasEvent(LOST);
  }

  private boolean checkFixedLeaseExpiry(TourScenario scenario) {
    Actor a = scenario.startActor(firstNode, "FIXED", 2_000, "tea").awaitEvent(ACQUIRED);
    Actor b = scenario.startActor(secondNode, RENEWED, 1_500, "tea");
    scenario.awaitCompletion();
    return a.getEventTime(LOST).isBefore(a.getEventTime(FINISHED))
        && b.getEventTime(ACQUIRED).isBefore(a.getEventTime(FINISHED))
        && a.hasEvent(CAUGHT + " LockLostException")
        && !b.hasEvent(CAUGHT);
  }

  private boolean checkFairOrder(TourScenario scenario) {
    List<Actor> actors =
        new ArrayList<>(
            List.of(scenario.startActor(firstNode, "FAIR", 1_500, "tea").awaitEvent(ACQUIRED)));
    for (ShopNode node : List.of(secondNode, firstNode, secondNode, firstNode)) {
      actors.add(scenario.startActor(node, "FAIR", 100, "tea"));
      TourScenario.sleepMillis(250);
    }
    scenario.awaitCompletion();
    return IntStream.range(1, actors.size())
        .allMatch(i -> actors.get(i).acquiredAfter(actors.get(i - 1)));
  }

  private boolean checkMultiKeyAcquisition(TourScenario scenario) {
    Actor a = scenario.startActor(firstNode, RENEWED, 1_200, "honey", "sugar").awaitEvent(ACQUIRED);
    Actor b = scenario.startActor(secondNode, RENEWED, 100, "sugar", "honey", "tea");
    Actor c = scenario.startActor(firstNode, RENEWED, 100, "tea");
    scenario.awaitCompletion();
    return b.getEventTime(ACQUIRED).isAfter(a.getEventTime(FINISHED))
        && c.getEventTime(FINISHED).isBefore(a.getEventTime(FINISHED));
  }

  private boolean checkQuorumServerFailure(TourScenario scenario) {
    Actor a = scenario.startActor(firstNode, "QUORUM", 2_500, "tea").awaitEvent(ACQUIRED);
    TourScenario.sleepMillis(500);
    scenario.injectFault("kills one of the three servers", quorumServers.getFirst()::kill);
    Actor b = scenario.startActor(secondNode, "QUORUM", 100, "tea");
    scenario.awaitCompletion();
    return b.acquiredAfter(a) && !a.hasEvent(LOST);
  }

  private boolean checkHolderCrash(TourScenario scenario) {
    Actor a = scenario.startActor(secondNode, RENEWED, 60_000, "tea").awaitEvent(ACQUIRED);
    Actor b = scenario.startActor(firstNode, RENEWED, 100, "tea");
    TourScenario.sleepMillis(500);
    Instant killTime = scenario.injectFault("kills node 2", secondNode.getProcess()::close);
    scenario.awaitCompletion();
    return b.getEventTime(ACQUIRED).isAfter(killTime)
        && b.getEventTime(ACQUIRED).isBefore(killTime.plusSeconds(3))
        && b.getFencingToken() > a.getFencingToken();
  }

  private void runScenario(String title, String expectation, Predicate<TourScenario> check) {
    out.printf("%n%s%n", title);
    TourScenario scenario = new TourScenario();
    boolean passed = false;
    try {
      passed = check.test(scenario);
    } finally {
      out.print(scenario.formatTimeline());
      out.println((passed ? "  Checked: " : "  FAILED: ") + expectation);
    }
    if (!passed) {
      violations.add(title + ": " + expectation);
    }
  }
}
