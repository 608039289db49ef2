package dev.latchkey.internal.redis.protocol;

/** The script's operations; see {@code dispatch.lua}. */
public enum Verb {
  TRY("try", Effect.GRANT),
  WAIT("wait", Effect.GRANT),
  PROBE("probe", Effect.GRANT),
  RENEW("renew", Effect.CONFIRM),
  RENEW_OR_TAKE("renew-or-take", Effect.CONFIRM),
  RECLAIM("reclaim", Effect.RECOVER),
  HEARTBEAT("heartbeat", Effect.RECOVER),
  RECORD_SHARD("record-shard", Effect.RECOVER),
  RAISE("raise", Effect.CONFIRM),
  RELEASE("release", Effect.RELEASE_OR_READ),
  KEEP("keep", Effect.RELEASE_OR_READ),
  ROLLBACK("rollback", Effect.RELEASE_OR_READ),
  REVOKE("revoke", Effect.RELEASE_OR_READ),
  IDENTIFY("identify", Effect.RELEASE_OR_READ),
  SNAPSHOT("snapshot", Effect.RELEASE_OR_READ);

  /** Determines the conditions under which an operation's reply is valid. */
  public enum Effect {
    /** May add a holder. Requires replica acknowledgement, no eviction and no recovery. */
    GRANT(Priority.NEW_REQUEST),
    /**
     * Extends or confirms a lease's validity. Requires replica acknowledgement and a report in the
     * epoch.
     */
    CONFIRM(Priority.RENEWAL),
    /** Is part of a recovery. Requires replica acknowledgement. */
    RECOVER(Priority.RENEWAL),
    /** Valid on any server. */
    RELEASE_OR_READ(Priority.RELEASE);

    private final Priority defaultPriority;

    Effect(Priority defaultPriority) {
      this.defaultPriority = defaultPriority;
    }
  }

  private final String wireName;
  private final Effect effect;

  Verb(String wireName, Effect effect) {
    this.wireName = wireName;
    this.effect = effect;
  }

  public Effect getEffect() {
    return effect;
  }

  /** Returns whether it ends a hold, and replies 0 if the attempt was not a holder. */
  boolean isRelease() {
    return this == RELEASE || this == KEEP;
  }

  String getWireName() {
    return wireName;
  }

  Priority getDefaultPriority() {
    return effect.defaultPriority;
  }
}
