package dev.latchkey.internal.redis.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.redis.protocol.BatchCodec;
import dev.latchkey.internal.redis.protocol.ScriptOperation;
import dev.latchkey.internal.redis.protocol.ScriptReply;
import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.redis.transport.PrimaryConnection;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * This client's state for one primary: whether it is ready for batches, and what the script's
 * replies have reported about it. {@link PrimaryHandshake} runs before the first batch, and after
 * every failure or reconnect. Thread-safe.
 */
public final class PrimarySession {
  private static final Logger LOG = System.getLogger(PrimarySession.class.getName());

  /** The maximum age of the last inspection when a batch is sent. */
  private static final long INSPECTION_INTERVAL_NANOS = MILLISECONDS.toNanos(100);

  private final RedisConfig config;
  private final Scheduler scheduler;
  private final PrimaryConnection connection;
  private final BatchCodec codec;
  private final String name;
  private final RedisErrors errors;
  private final ConnectionGuard guard;
  private final HeartbeatTask heartbeatTask;
  private final LongSupplier slowestClockOffset;
  private final ServerClock clock = new ServerClock();
  private final Set<PrimaryConnection.SocketHandle> inspectedSockets =
      ConcurrentHashMap.newKeySet();
  private final ReplicaTracker replicas;

  private volatile PrimaryHandshake.@Nullable Result handshakeResult;
  private volatile ScriptReply.Inspection inspection = new ScriptReply.Inspection("", "", false);
  private volatile long inspectedAtNanos;
  private volatile long graceEndMillis;
  private volatile String lastMessage = "";

  PrimarySession(
      RedisConfig config,
      Scheduler scheduler,
      PrimaryConnection connection,
      BatchCodec codec,
      PrimaryHandshake handshake,
      HeartbeatTask.Context heartbeatContext,
      LongSupplier slowestClockOffset) {
    this.slowestClockOffset = slowestClockOffset;
    this.config = config;
    this.scheduler = scheduler;
    this.connection = connection;
    this.codec = codec;
    this.name = "Redis at " + connection.getAddress();
    this.errors = new RedisErrors(config, name);
    this.guard =
        new ConnectionGuard(
            "handshake", name, errors, scheduler, () -> handshake.runHandshake(this, connection));
    this.replicas = new ReplicaTracker(config, this);
    this.heartbeatTask = new HeartbeatTask(this, heartbeatContext);
  }

  public String getAddress() {
    return connection.getAddress();
  }

  public int countOpenSockets() {
    return connection.countOpenSockets();
  }

  /** Returns how many replicas must acknowledge a grant or a renewal. */
  public int getRequiredAcks() {
    return replicas.getRequiredAcks();
  }

  /** Sends {@code commands} outside the batches. Fails with a {@link StoreException}. */
  public <T> CompletableFuture<T> sendCommands(
      List<Command> commands, Function<List<Object>, T> decoder) {
    return connection
        .sendPipeline(commands)
        .thenApply(decoder)
        .exceptionallyCompose(
            thrown -> CompletableFuture.failedFuture(errors.toStoreException(thrown)));
  }

  /** Like {@link #sendCommands}, for one command. */
  public <T> CompletableFuture<T> sendCommand(Command command, Function<Object, T> decoder) {
    return sendCommands(List.of(command), replies -> decoder.apply(replies.getFirst()));
  }

  @Override
  public String toString() {
    return name;
  }

  ConnectionGuard getGuard() {
    return guard;
  }

  RedisErrors getErrors() {
    return errors;
  }

  long getTimeoutNanos() {
    return Scheduler.toNanos(config.timeout());
  }

  PrimaryConnection getConnection() {
    return connection;
  }

  ServerClock getClock() {
    return clock;
  }

  HeartbeatTask getHeartbeatTask() {
    return heartbeatTask;
  }

  /** Requires that a handshake has succeeded. */
  PrimaryHandshake.Result getHandshake() {
    return requireNonNull(handshakeResult);
  }

  /** A batch without operations always inspects the server. */
  Batch createBatch(PrimaryHandshake.Result handshake, List<ScriptOperation<?>> operations) {
    return new Batch(this, codec, handshake, operations);
  }

  /** {@code replaced} is the metadata of slots that were watched, and that this server now owns. */
  void completeHandshake(PrimaryHandshake.Result result, List<ObservedMetadata> replaced) {
    PrimaryHandshake.Result previous = handshakeResult;
    if (previous == null || !previous.metadata().equals(result.metadata())) {
      // After a failover the session is new, so only those slots show what it has taken over.
      replaced.forEach(result.metadata()::continueFrom);
      if (previous != null) {
        result.metadata().continueFrom(previous.metadata());
      }
    }
    handshakeResult = result;
    heartbeatTask.restartAfterHandshake();
  }

  void requestHeartbeat() {
    if (handshakeResult != null) {
      heartbeatTask.requestRound();
    }
  }

  /**
   * Closes the pool's sockets, so that the next batch reaches the server that now has the address.
   */
  void closeSockets() {
    inspectedSockets.forEach(PrimaryConnection.SocketHandle::close);
  }

  /**
   * Keeps the session up to date while it has no operations.
   *
   * @param highestSlot the primary's highest slot, if that determines the watched slot
   */
  void refreshState(@Nullable Integer highestSlot) {
    if (!guard.isReady()) {
      guard.connectInBackground();
    } else if (highestSlot != null && highestSlot != getHandshake().metadata().getSlot()) {
      repeatHandshake();
    } else {
      var unused = replicas.probeForReplica();
    }
  }

  ReplicaTracker getReplicas() {
    return replicas;
  }

  /** A new socket may lead to another server, or to a restarted one. */
  boolean needsInspection(PrimaryConnection.SocketHandle socket) {
    return !inspectedSockets.contains(socket)
        || (!isInfoDenied() && scheduler.nowNanos() - inspectedAtNanos > INSPECTION_INTERVAL_NANOS);
  }

  /** Records the header of the call for {@code metadata}, which was sent over {@code socket}. */
  void recordHeader(
      ScriptReply.Header header,
      ObservedMetadata metadata,
      PrimaryConnection.SocketHandle socket,
      long sentNanos) {
    long previousEpoch = metadata.getEpochMicros();
    // A reply that another thread handles must not be accepted between the evidence and its effect.
    synchronized (this) {
      long nowNanos = scheduler.nowNanos();
      boolean hasReconnected = inspectedSockets.isEmpty();
      boolean hasClockJumped = clock.recordSample(header.nowMillis(), sentNanos, nowNanos);
      graceEndMillis = header.graceEndMillis();
      recordInspection(header, socket, nowNanos);
      if (inspection.mayHaveReplicated()) {
        metadata.markReplicated();
      }
      metadata.recordValues(header.epoch(), header.counter());
      if (config.isRecoveryEnabled() && (hasClockJumped || (hasReconnected && isInfoDenied()))) {
        metadata.suspectDataLoss(previousEpoch);
      }
    }
    if (metadata.getEpochMicros() != previousEpoch) {
      requestHeartbeat();
    }
  }

  private void recordInspection(
      ScriptReply.Header header, PrimaryConnection.SocketHandle socket, long nowNanos) {
    ScriptReply.Inspection newInspection = header.inspection();
    if (newInspection != null) {
      if (!newInspection.incarnation().equals(getIncarnation())) {
        replicas.forgetReplicas();
      }
      inspection = newInspection;
      inspectedAtNanos = nowNanos;

      if (inspectedSockets.add(socket)) {
        socket.addCloseListener(
            () -> {
              inspectedSockets.remove(socket);
              guard.markStale();
            });
      }
    }
    if (!isInfoDenied()) {
      replicas.recordStoredAcks(header.requiredAcks());
    }
  }

  /** Returns the state for a batch that is sent at {@code sentNanos}. */
  BatchCodec.ClientState createClientState(ObservedMetadata metadata, long sentNanos) {
    long epoch = metadata.getEpochMicros();
    return new BatchCodec.ClientState(
        epoch,
        metadata.getCounter(),
        getIncarnation(),
        graceEndMillis,
        metadata.getRegistration().acceptsGrants(epoch, sentNanos),
        metadata.getRegistration().getStaleBeforeEpoch(),
        metadata::hasAlwaysOwnedSlot,
        clock.getLeadMillis(slowestClockOffset.getAsLong()),
        clock.toServerMillis(sentNanos + getTimeoutNanos()));
  }

  long nowNanos() {
    return scheduler.nowNanos();
  }

  long getRemainingGraceNanos() {
    return MILLISECONDS.toNanos(Math.max(0, graceEndMillis - clock.toServerMillis(nowNanos())));
  }

  boolean isInfoDenied() {
    return getIncarnation().isEmpty();
  }

  String getIncarnation() {
    return inspection.incarnation();
  }

  /** Returns the failure for grants if the eviction policy is unsafe, and otherwise null. */
  @Nullable StoreException checkEvictionPolicy() {
    String policy = inspection.evictionPolicy();
    return policy.isEmpty() || config.allowEviction()
        ? null
        : errors.createUnsafeEvictionPolicy(policy);
  }

  /** Logs {@code message} unless it equals the previous one. */
  void logMessage(Level level, String message) {
    if (!message.equals(lastMessage)) {
      lastMessage = message;
      scheduler.dispatch(() -> LOG.log(level, message));
    }
  }

  void repeatHandshake() {
    guard.markStale();
    guard.connectInBackground();
  }
}
