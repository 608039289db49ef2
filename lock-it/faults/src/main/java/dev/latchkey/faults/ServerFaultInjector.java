package dev.latchkey.faults;

import dev.latchkey.faults.FaultSchedule.Step;
import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.IndependentServersDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.SentinelDeployment;
import dev.latchkey.fixtures.SentinelPartition;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.redisson.client.RedisException;

/** Injects the faults that act on Redis servers alone. */
final class ServerFaultInjector {
  private final RedisDeployment redis;
  private final Duration restartGrace;

  ServerFaultInjector(RedisDeployment redis, Duration restartGrace) {
    this.redis = redis;
    this.restartGrace = restartGrace;
  }

  /** Returns the server that stores the key of {@code step}; in a quorum, one of them. */
  RedisServer findTarget(Step step) {
    return redis instanceof IndependentServersDeployment
        ? redis.getServers().get(step.keyIndex() % redis.getServers().size())
        : redis.findPrimary(formatRedisKey(step.keyIndex()));
  }

  /**
   * Injects {@code fault} with the parameters of {@code step}. Blocks until it has ended, or until
   * a failover has promoted a replica.
   */
  void injectFault(FaultType fault, Step step) throws InterruptedException {
    RedisServer server = findTarget(step);
    switch (fault) {
      case FREEZE_SERVER -> {
        server.suspend();
        Thread.sleep(step.duration());
        server.resume();
      }
      case RESTART_EMPTY -> server.restartEmpty();
      case RESTART_FROM_SNAPSHOT -> {
        server.sendCommand("SAVE");
        Thread.sleep(step.duration().dividedBy(4));
        server.restart();
      }
      case FLUSH -> RedisDeployment.waitUntil("a primary is flushed", () -> tryFlush(step));
      case KILL_PRIMARY -> {
        server.kill();
        RedisDeployment.waitUntil("a replica is promoted", () -> findTarget(step).isPrimary());
      }
      case SWITCH_OVER -> switchOver(server);
      case MIGRATE_SLOTS -> migrateSlots((ClusterDeployment) redis, step);
      case CLOCK_FORWARD -> server.shiftClock(step.duration().multipliedBy(2));
      case CLOCK_BACK -> server.shiftClock(step.duration().multipliedBy(-2));
      case PARTITION_PRIMARY -> {
        try (SentinelPartition partition = ((SentinelDeployment) redis).partitionPrimary()) {
          partition.awaitPromotion();
          // The partition outlasts the new primary's recovery, so that both primaries could grant.
          Thread.sleep(restartGrace.plus(step.duration().dividedBy(2)));
        }
      }
      default ->
          throw new IllegalArgumentException("fault must be a server fault, but is " + fault + ".");
    }
  }

  /** Restarts killed servers, and waits until the deployment is healthy. */
  void restoreDeployment() {
    redis.getServers().stream().filter(server -> !server.isUp()).forEach(RedisServer::restartEmpty);
    redis.awaitHealthy();
  }

  /** Returns false if a preceding fault has made the target a replica. */
  private boolean tryFlush(Step step) {
    try {
      findTarget(step).sendCommand("FLUSHALL");
      return true;
    } catch (RedisException readOnly) {
      return false;
    }
  }

  private void switchOver(RedisServer primary) {
    if (redis instanceof ClusterDeployment cluster) {
      RedisServer replica = cluster.findReplicationPartner(primary);
      replica.sendCommand("CLUSTER", "FAILOVER");
      RedisDeployment.waitUntil("the replica is promoted", replica::isPrimary);
    } else {
      ((SentinelDeployment) redis).triggerFailover();
    }
  }

  /**
   * Migrates the slots of two contended keys, and the slot whose store metadata the workers watch.
   */
  private static void migrateSlots(ClusterDeployment cluster, Step step) {
    Stream.of(
            formatRedisKey(step.keyIndex()),
            formatRedisKey(Workload.CONTENDED_KEY_COUNT - 1),
            ClusterDeployment.LAST_SLOT_KEY)
        .forEach(
            redisKey -> {
              RedisServer sourcePrimary = cluster.findPrimary(redisKey);
              List<RedisServer> otherPrimaries =
                  cluster.getServers().stream()
                      .filter(node -> !node.equals(sourcePrimary) && node.isPrimary())
                      .toList();
              cluster.migrateSlot(
                  cluster.getSlot(redisKey),
                  step.useFirstAlternative() ? otherPrimaries.getFirst() : otherPrimaries.getLast(),
                  () -> LockSupport.parkNanos(step.duration().toNanos() / 10));
            });
  }

  private static String formatRedisKey(int keyIndex) {
    return "lock:" + Workload.formatKey(keyIndex);
  }
}
