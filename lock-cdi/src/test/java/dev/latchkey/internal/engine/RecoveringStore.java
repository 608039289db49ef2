package dev.latchkey.internal.engine;

import static dev.latchkey.internal.store.ValidityLimit.subtractDrift;
import static java.time.Duration.ofMillis;

import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.HolderEntry;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.store.RenewalReply;
import dev.latchkey.internal.store.memory.InMemoryLockStore;
import dev.latchkey.internal.util.Scheduler;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * A simulated server that can lose its data. Its registry survives that, so a simulation tests the
 * engine's part of a recovery, and not the views. Accessed only on the test thread.
 */
final class RecoveringStore {
  static final long GRACE_NANOS = SimulatedNetwork.DEFAULTS.maxValidity().toNanos();
  static final long LIMIT_EXTENSION_NANOS = subtractDrift(GRACE_NANOS);
  private static final long TOKENS_PER_EPOCH = 1L << 50;

  private final Scheduler clock;
  private final LongConsumer wakeUpListener;
  private final Map<Integer, Long> sessionEndNanosByNode = new HashMap<>();
  private final Set<Integer> awaitedNodes = new HashSet<>();
  private InMemoryLockStore locks;
  private long epoch = 1;
  private long graceEndNanos;
  private int earlyEndCount;

  RecoveringStore(Scheduler clock, LongConsumer wakeUpListener) {
    this.clock = clock;
    this.wakeUpListener = wakeUpListener;
    clearLocks();
  }

  InMemoryLockStore getLocks() {
    return locks;
  }

  long getEpoch() {
    return epoch;
  }

  int getEarlyEndCount() {
    return earlyEndCount;
  }

  boolean isRecovering() {
    return clock.nowNanos() < graceEndNanos;
  }

  void loseData() {
    clearLocks();
    epoch++;
    graceEndNanos = clock.nowNanos() + GRACE_NANOS;
    sessionEndNanosByNode.values().removeIf(endNanos -> endNanos < clock.nowNanos());
    awaitedNodes.clear();
    awaitedNodes.addAll(sessionEndNanosByNode.keySet());
  }

  /** Returns false if the node has yet to reclaim in the current epoch. */
  boolean recordHeartbeat(int nodeIndex, long reclaimedEpoch, boolean isLeaving) {
    if (reclaimedEpoch != epoch) {
      return false;
    }
    sessionEndNanosByNode.put(nodeIndex, isLeaving ? 0 : clock.nowNanos() + GRACE_NANOS);
    if (awaitedNodes.remove(nodeIndex) && awaitedNodes.isEmpty() && isRecovering()) {
      graceEndNanos = 0;
      earlyEndCount++;
    }
    return true;
  }

  long toGlobalToken(long token) {
    return token + (epoch - 1) * TOKENS_PER_EPOCH;
  }

  /** Writes {@code entry} back under the ID of {@code attempt}, unless its key is taken. */
  RenewalReply reclaim(AcquireAttempt attempt, HolderEntry entry) {
    if (locks.renew(attempt).join().isHeld()) {
      return RenewalReply.of(true);
    }
    LockOptions options = attempt.options();
    long ttlNanos = Math.max(entry.expiryNanos() - clock.nowNanos(), ofMillis(1).toNanos());
    boolean renews = options.renew() && !entry.kept();
    LockOptions remaining =
        new LockOptions(
            options.maxHolders(),
            false,
            renews ? options.leaseNanos() : ttlNanos,
            renews,
            0,
            0,
            "",
            "");
    AcquireAttempt restored = new AcquireAttempt(attempt.key(), attempt.id(), remaining, 0);
    boolean isHeld = locks.acquire(restored, false).join() instanceof AcquireReply.Granted;
    if (entry.kept()) {
      locks.release(restored, ttlNanos).join();
    }
    return RenewalReply.of(isHeld);
  }

  private void clearLocks() {
    if (locks != null) {
      locks.setWakeUpListener(attemptId -> {});
    }
    locks = new InMemoryLockStore(clock);
    locks.setWakeUpListener(wakeUpListener);
  }
}
