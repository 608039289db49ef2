package dev.latchkey.internal.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockMode;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.internal.util.Scheduler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded workloads on three nodes with network faults. Checks the invariants after every task. */
class SimulationTest {
  private static final List<String> KEYS = List.of("a", "b", "c");

  @ParameterizedTest
  @MethodSource("generateSeeds")
  void preservesMutualExclusionAndTokenOrderUnderFaults(long seed) {
    Simulation simulation = new Simulation(new SimulatedNetwork(seed), seed);

    simulation.runWorkload(seed % 20 == 0);

    assertThat(simulation.grantCount).isGreaterThan(20);
    assertThat(simulation.pendingCount).isZero();
    assertThat(simulation.network.getNodes()).allMatch(node -> node.getEngine().isIdle());
    assertThat(simulation.network.getStore().listKeys().isEmpty()).isTrue();
    assertThat(simulation.network.getClock().isIdle()).isTrue();
  }

  @ParameterizedTest
  @MethodSource("generateSeeds")
  void preservesMutualExclusionWhileNodesChangeAndDataIsLost(long seed) {
    Simulation simulation = new Simulation(new SimulatedNetwork(seed), seed);

    simulation.runWorkloadWithDataLoss();

    assertThat(simulation.grantCount).isGreaterThan(20);
    assertThat(simulation.network.getServer().getEarlyEndCount()).isPositive();
    assertThat(simulation.pendingCount).isZero();
    assertThat(simulation.network.getNodes()).allMatch(node -> node.getEngine().isIdle());
  }

  static LongStream generateSeeds() {
    return LongStream.range(0, 200);
  }

  @Test
  void detectsStoreThatExpiresLeasesEarly() {
    SimulatedNetwork faultyNetwork = new SimulatedNetwork(1, SimulationTest::createFastClock);

    assertThatThrownBy(() -> new Simulation(faultyNetwork, 1).runWorkload(false))
        .hasMessageContaining("conflicting holders");
  }

  private static Scheduler createFastClock(Scheduler clock) {
    return (Scheduler)
        java.lang.reflect.Proxy.newProxyInstance(
            Scheduler.class.getClassLoader(),
            new Class<?>[] {Scheduler.class},
            (proxy, method, arguments) ->
                method.getName().equals("nowNanos")
                    ? (Object) (10 * clock.nowNanos())
                    : method.invoke(clock, arguments));
  }

  /** Accessed only on the test thread. */
  private static final class Simulation {
    private record Holder(LockRequest request, LockHandle handle) {
      boolean isShared() {
        return request.getMode() == LockMode.SHARED;
      }
    }

    private final SimulatedNetwork network;
    private int grantCount;
    private int pendingCount;

    private final Random random;
    private final List<Holder> activeHolders = new ArrayList<>();
    private final List<String> violations = new ArrayList<>();
    private final Map<String, Long> lastTokenByKey = new HashMap<>();
    private final Map<String, Long> lastExclusiveTokenByKey = new HashMap<>();

    Simulation(SimulatedNetwork network, long seed) {
      this.network = network;
      this.random = new Random(seed);
      network.getClock().setTaskListener(this::checkInvariants);
    }

    void runWorkload(boolean withBursts) {
      for (int i = 0; i < 3; i++) {
        addNode();
      }
      for (int i = 0; i < 400; i++) {
        SimulatedNetwork.Node node = network.getNodes().get(random.nextInt(3));
        startAcquire(node, nextRequest());
        if (withBursts && i % 40 == 0) {
          startBurst(node);
        }
        network.getClock().advance(ofMillis(random.nextInt(4) == 0 ? random.nextInt(1_000) : 0));
      }
      network.getNodes().forEach(SimulatedNetwork.Node::restore);
      network.getClock().advance(ofMinutes(1));
    }

    /** Loses data about every 3s, also during a recovery. Nodes leave or die, and others join. */
    void runWorkloadWithDataLoss() {
      List<SimulatedNetwork.Node> liveNodes = new ArrayList<>();
      for (int i = 0; i < 600; i++) {
        while (liveNodes.size() < 3) {
          liveNodes.add(addNode());
          liveNodes.getLast().getSession().startHeartbeats();
        }
        startAcquire(liveNodes.get(random.nextInt(3)), nextRequest());
        network.getClock().advance(ofMillis(random.nextInt(4) == 0 ? random.nextInt(1_000) : 0));
        if (random.nextInt(25) == 0) {
          network.getServer().loseData();
        }
        if (i == 400) {
          liveNodes.remove(random.nextInt(3)).partition();
        } else if (i % 150 == 100) {
          leaveWhenIdle(liveNodes.remove(random.nextInt(3)));
        }
      }
      network.getNodes().forEach(SimulatedNetwork.Node::restore);
      network.getClock().advance(ofMinutes(1));
    }

    private void leaveWhenIdle(SimulatedNetwork.Node node) {
      if (node.getEngine().isIdle()) {
        node.getSession().leave();
      } else {
        scheduleAfterRandomDelay(200, () -> leaveWhenIdle(node));
      }
    }

    private SimulatedNetwork.Node addNode() {
      SimulatedNetwork.Node node = network.addNode();
      node.setRequestDelayNanos(this::nextDelayNanos);
      node.setReplyDelayNanos(this::nextDelayNanos);
      return node;
    }

    /**
     * Starts more waiters than a polling window holds, behind a writer, so that some are parked.
     */
    private void startBurst(SimulatedNetwork.Node node) {
      LockRequest writer = LockRequest.of(KEYS.get(random.nextInt(3))).fair();
      LockRequest request =
          random.nextBoolean() ? writer : LockRequest.of(writer.getKeys()).shared();
      startAcquire(node, writer);
      for (int i = 0; i < 200; i++) {
        startAcquire(node, request.waitFor(ofMillis(random.nextInt(8_000))));
      }
    }

    private long nextDelayNanos() {
      return random.nextInt(30) == 0
          ? random.nextLong(ofSeconds(3).toNanos())
          : random.nextLong(500_000);
    }

    private LockRequest nextRequest() {
      LockRequest request =
          LockRequest.of(
                  random.ints(random.nextInt(5) == 0 ? 3 : 1, 0, 3).mapToObj(KEYS::get).toList())
              .lease(ofMillis(random.nextBoolean() ? 400 : 5_000))
              .waitFor(ofMillis(random.nextInt(3) * 1_500L));
      return switch (random.nextInt(12)) {
        case 0, 1 -> request.shared();
        case 2 -> request.fair();
        case 3 -> request.renew(false);
        case 4 -> request.maxHold(ofMillis(100));
        case 5 -> request.holdAtLeast(ofMillis(50));
        case 6 -> LockRequest.of("pool").permits(2).lease(ofMillis(400));
        default -> request;
      };
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void startAcquire(SimulatedNetwork.Node node, LockRequest request) {
      CompletableFuture<LockHandle> acquisition = node.startAcquire(request);
      pendingCount++;
      acquisition.whenComplete(
          (handle, thrown) -> {
            pendingCount--;
            if (handle != null) {
              recordGrant(new Holder(request, handle));
            } else if (!(thrown instanceof LockBusyException
                || thrown instanceof LockUnavailableException
                || thrown instanceof CancellationException)) {
              violations.add("unexpected " + thrown);
            }
          });
      if (random.nextInt(8) == 0) {
        scheduleAfterRandomDelay(random.nextBoolean() ? 1 : 1_000, () -> acquisition.cancel(false));
      }
    }

    private void recordGrant(Holder holder) {
      grantCount++;
      activeHolders.add(holder);
      if (holder.request.getPermits() == 1 && holder.handle.isHeld()) {
        for (String key : holder.request.getKeys()) {
          long token = holder.handle.token(key);
          if (token
              <= (holder.isShared() ? lastExclusiveTokenByKey : lastTokenByKey)
                  .getOrDefault(key, 0L)) {
            violations.add("the fencing token of " + key + " did not increase: " + token);
          }
          lastTokenByKey.merge(key, token, Math::max);
          if (!holder.isShared()) {
            lastExclusiveTokenByKey.put(key, token);
          }
        }
      }
      scheduleAfterRandomDelay(
          random.nextInt(6) == 0 ? 900 : 2,
          () -> {
            activeHolders.remove(holder);
            SimulatedNetwork.releaseHandle(holder.handle);
          });
    }

    private void scheduleAfterRandomDelay(int maxDelayMillis, Runnable task) {
      network
          .getClock()
          .scheduleAt(
              network.getClock().nowNanos() + random.nextLong(ofMillis(maxDelayMillis).toNanos()),
              task);
    }

    private void checkInvariants() {
      Map<String, List<Holder>> holdersByKey = new HashMap<>();
      activeHolders.stream()
          .filter(holder -> holder.handle.isHeld())
          .forEach(
              holder ->
                  holder
                      .request
                      .getKeys()
                      .forEach(
                          key ->
                              holdersByKey
                                  .computeIfAbsent(key, unused -> new ArrayList<>())
                                  .add(holder)));
      holdersByKey.forEach(
          (key, holders) -> {
            if (holders.size() > holders.getFirst().request.getPermits()
                && !holders.stream().allMatch(Holder::isShared)) {
              violations.add("conflicting holders of " + key);
            }
          });
      assertThat(violations).isEmpty();
    }
  }
}
