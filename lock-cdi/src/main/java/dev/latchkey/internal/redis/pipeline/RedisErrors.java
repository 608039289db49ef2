package dev.latchkey.internal.redis.pipeline;

import static dev.latchkey.internal.store.StoreException.Kind.MISCONFIGURED;
import static dev.latchkey.internal.store.StoreException.Kind.NOT_EXECUTED;
import static dev.latchkey.internal.store.StoreException.Kind.RECOVERING;
import static dev.latchkey.internal.store.StoreException.Kind.UNCONFIRMED;
import static dev.latchkey.internal.store.StoreException.Kind.UNKNOWN;
import static dev.latchkey.internal.util.MessageFormatter.quote;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.config.RedisEndpoint;
import dev.latchkey.internal.config.RedisMode;
import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.redis.transport.TransportException;
import dev.latchkey.internal.store.StoreException;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;

/** Creates the {@link StoreException} that users see for each error of one server or deployment. */
public final class RedisErrors {
  private final RedisConfig config;
  private final String serverName;

  /** Creates an instance whose messages start with {@code serverName}. */
  public RedisErrors(RedisConfig config, String serverName) {
    this.config = config;
    this.serverName = serverName;
  }

  public String getTimeoutMessage() {
    return serverName
        + " did not respond within "
        + config.timeout().toMillis()
        + "ms ("
        + qualifyProperty("timeout")
        + ").";
  }

  /**
   * Converts the failure of a future. A {@link TransportException} becomes the cause. Any other
   * exception is passed to {@link StoreException#of}, so a bug is never reported as an outage.
   */
  StoreException toStoreException(Throwable thrown) {
    Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    return cause instanceof TransportException error
        ? new StoreException(selectKind(error.getCode()), formatMessage(error), error)
        : StoreException.of(thrown);
  }

  StoreException createFailure(ErrorCode code) {
    return toStoreException(new TransportException(code));
  }

  /** TLS 1.3 rejects a client only after the handshake, which Redisson reports as a timeout. */
  StoreException toConnectFailure(Throwable thrown) {
    StoreException failure = toStoreException(thrown);
    return isCausedBy(failure, ErrorCode.TIMEOUT) && config.servers().getFirst().tls()
        ? new StoreException(
            failure.getKind(),
            failure.getReason()
                + " If it requires a client certificate, check "
                + qualifyProperty("tls.certificate")
                + ".",
            failure.getCause())
        : failure;
  }

  /** Returns whether a script call was rejected for a reason that a resend can overcome. */
  boolean isTransient(ErrorCode code) {
    return switch (code) {
      case NO_SCRIPT, CROSS_SLOT, SLOT_MIGRATING -> true;
      case MOVED -> isCluster();
      default -> false;
    };
  }

  /** Returns whether a session failed because its operations belong on another primary. */
  boolean requiresRerouting(StoreException failure) {
    return isCausedBy(failure, ErrorCode.PRIMARY_CHANGED)
        || isCausedBy(failure, ErrorCode.CLOSED)
        || (isCausedBy(failure, ErrorCode.MOVED) && isCluster());
  }

  StoreException createNoPrimary(int slot) {
    return new StoreException(NOT_EXECUTED, serverName + " has no primary for slot " + slot + ".");
  }

  StoreException createInRecovery(long remainingMillis, boolean mayBeNewServer) {
    return new StoreException(
        RECOVERING,
        serverName
            + " may have lost locks that are still in use, so it grants nothing for up to "
            + remainingMillis
            + "ms ("
            + qualifyProperty("restart-grace")
            + ")."
            + (mayBeNewServer ? getNewServerHint() : ""));
  }

  String getNewServerHint() {
    return " On a throwaway server, set " + qualifyProperty("trust-empty-store=true.");
  }

  StoreException createNotRegistered() {
    return new StoreException(
        RECOVERING, serverName + " has not yet confirmed this node's heartbeat.");
  }

  StoreException createNotPrimary(String evidence) {
    return new StoreException(
        UNCONFIRMED, serverName + " may no longer be the primary: " + evidence);
  }

  StoreException createUnacknowledged(int ackCount, int requiredAcks) {
    return new StoreException(
        UNCONFIRMED,
        serverName
            + " had "
            + ackCount
            + " of the "
            + requiredAcks
            + " acknowledgements that it needs from its replicas. Restore a replica, or do"
            + " without acknowledgements by setting "
            + qualifyProperty("replicas=0."));
  }

  StoreException createWaitFailure(TransportException error) {
    return error.getCode() == ErrorCode.DEMOTED_DURING_WAIT
        ? toStoreException(error).withKind(NOT_EXECUTED)
        : new StoreException(
            MISCONFIGURED,
            serverName
                + " does not allow WAIT, so its replicas cannot acknowledge a lock: "
                + quote(error.getDetail())
                + ". Allow it, or do without acknowledgements by setting "
                + qualifyProperty("replicas=0."),
            error);
  }

  StoreException createUnsafeEvictionPolicy(String policy) {
    return new StoreException(
        MISCONFIGURED,
        serverName
            + " has maxmemory-policy "
            + policy
            + ", which can evict a held lock. Set it to noeviction, use another server, or accept"
            + " the risk with "
            + qualifyProperty("allow-eviction=true."));
  }

  private StoreException.Kind selectKind(ErrorCode code) {
    return switch (code) {
      case CLOSED, TIMEOUT -> UNKNOWN;
      case PRIMARY_CHANGED, SLOT_MIGRATING -> NOT_EXECUTED;
      case MOVED -> isCluster() ? NOT_EXECUTED : MISCONFIGURED;
      case TLS_HANDSHAKE_FAILED,
          AUTHENTICATION_FAILED,
          PERMISSION_DENIED,
          UNKNOWN_DATABASE,
          UNKNOWN_SENTINEL_MASTER,
          UNKNOWN_COMMAND,
          UNSUPPORTED_LAYOUT ->
          MISCONFIGURED;
      case CROSS_SLOT, NO_SCRIPT, READ_ONLY, WRONG_TYPE, DEMOTED_DURING_WAIT, OTHER -> UNCONFIRMED;
    };
  }

  private String formatMessage(TransportException error) {
    String detail = quote(error.getDetail());
    String primaryChanged = "Redis is changing its primary.";
    return switch (error.getCode()) {
      case CLOSED -> "the lock manager has shut down.";
      case PRIMARY_CHANGED, DEMOTED_DURING_WAIT -> primaryChanged;
      case TIMEOUT -> getTimeoutMessage();
      case SLOT_MIGRATING -> serverName + " is migrating the key's slot.";
      case MOVED ->
          isCluster()
              ? primaryChanged
              : serverName + " is one node of a cluster. Set " + qualifyProperty("mode=cluster.");
      case TLS_HANDSHAKE_FAILED ->
          "%s failed the TLS handshake: %s. Check the host name in %s, %s and %s."
              .formatted(
                  serverName,
                  detail,
                  qualifyProperty("address"),
                  qualifyProperty("tls.ca"),
                  qualifyProperty("tls.certificate"));
      case AUTHENTICATION_FAILED ->
          serverName
              + " did not accept the login. Check "
              + listCredentialProperties("")
              + (config.mode() == RedisMode.SENTINEL
                  ? ", and " + listCredentialProperties("sentinel-")
                  : "")
              + ".";
      case PERMISSION_DENIED ->
          "%s denies something that locks need in mode %s: %s. Check the ACL of %s."
              .formatted(serverName, config.mode(), detail, qualifyProperty("username"));
      case UNKNOWN_DATABASE ->
          "%s has no database %s. Check %s."
              .formatted(
                  serverName,
                  config.servers().getFirst().getDatabaseOrDefault(),
                  qualifyProperty("database"));
      case UNKNOWN_SENTINEL_MASTER ->
          "No sentinel at %s monitors %s=%s."
              .formatted(
                  config.servers().stream()
                      .map(RedisEndpoint::toString)
                      .collect(Collectors.joining(", ")),
                  qualifyProperty("sentinel-master"),
                  quote(
                      config.sentinelConfig() == null ? "" : config.sentinelConfig().masterName()));
      case UNKNOWN_COMMAND ->
          "%s lacks a command that %s=%s needs: %s."
              .formatted(serverName, qualifyProperty("mode"), config.mode(), detail);
      case UNSUPPORTED_LAYOUT ->
          serverName
              + " holds locks in a newer layout than this release supports. Upgrade Latchkey on"
              + " this node.";
      case READ_ONLY -> serverName + " is not a primary: " + detail + ".";
      case CROSS_SLOT, NO_SCRIPT, WRONG_TYPE, OTHER -> serverName + " failed: " + detail + ".";
    };
  }

  private static boolean isCausedBy(StoreException failure, ErrorCode code) {
    return TransportException.hasCode(failure.getCause(), code);
  }

  private boolean isCluster() {
    return config.mode() == RedisMode.CLUSTER;
  }

  private String listCredentialProperties(String prefix) {
    return qualifyProperty(prefix + "username") + " and " + qualifyProperty(prefix + "password");
  }

  private String qualifyProperty(String suffix) {
    return config.propertyPrefix() + "redis." + suffix;
  }
}
