package dev.latchkey.faults;

import dev.latchkey.fixtures.RedisServer;

/** The faults that can be injected. Each is injected, lasts for a duration, and is then removed. */
enum FaultType {
  KILL_WORKER,
  PAUSE_WORKER,
  CUT_LINK,
  DELAY_LINK,
  HALF_CLOSE_LINK,
  DROP_REPLIES,
  FREEZE_SERVER,
  RESTART_EMPTY,
  RESTART_FROM_SNAPSHOT,
  FLUSH,
  KILL_PRIMARY,
  SWITCH_OVER,
  MIGRATE_SLOTS,
  CLOCK_FORWARD,
  CLOCK_BACK,
  /** The primary keeps one worker and all its replicas but one, which is promoted. */
  PARTITION_PRIMARY,
  /** Further data losses occur during the recovery from the first. */
  REPEATED_LOSS,
  /** A new lock manager starts just before or after a data loss. */
  JOIN_AT_LOSS,
  /** A lock manager is closed just before or after a data loss. */
  LEAVE_AT_LOSS,
  /** A worker is killed just before or after a data loss. */
  KILL_AT_LOSS,
  /** A server restarts empty, and only a new lock manager can reach it. */
  JOIN_ALONE_AT_RESTART;

  /** Returns whether {@code topology} and this machine support this fault. */
  boolean appliesTo(Topology topology) {
    return switch (this) {
      case KILL_PRIMARY, SWITCH_OVER -> topology.supportsFailover();
      case MIGRATE_SLOTS -> topology == Topology.CLUSTER;
      case PARTITION_PRIMARY -> topology.hasSentinels();
      case CLOCK_FORWARD, CLOCK_BACK -> RedisServer.canShiftClock();
      default -> true;
    };
  }

  /** Returns whether another worker may be paused during this fault. */
  boolean allowsPausedWorker() {
    return this != KILL_WORKER && this != PAUSE_WORKER && this != JOIN_ALONE_AT_RESTART;
  }
}
