package dev.latchkey.internal.redis.pipeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.config.RedisMode;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.transport.HashSlots;
import dev.latchkey.internal.redis.transport.PrimaryConnection;
import dev.latchkey.internal.redis.transport.RedisTransport;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a session and a batcher for each current primary of a deployment, so that one primary's
 * outage delays no other, and keeps this manager's channel subscribed. Thread-safe.
 */
public final class PrimaryRegistry {
  private static final Logger LOG = System.getLogger(PrimaryRegistry.class.getName());
  private static final long REFRESH_INTERVAL_NANOS = MILLISECONDS.toNanos(500);

  /** How long past the timeout no session may be ready before the primaries are rediscovered. */
  private static final long REDISCOVERY_DELAY_NANOS = SECONDS.toNanos(3);

  private final RedisConfig config;
  private final Scheduler scheduler;
  private final RedisTransport transport;
  private final KeyLayout layout;
  private final boolean cluster;
  private final RedisErrors errors;
  private final ConnectionGuard guard;
  private final ChannelSubscriber subscriber;
  private final Function<PrimaryConnection, OperationBatcher> batcherFactory;
  private final Map<PrimaryConnection, OperationBatcher> batchers = new ConcurrentHashMap<>();

  private volatile boolean closed;
  private volatile long lastReadyNanos;

  PrimaryRegistry(
      RedisConfig config,
      Scheduler scheduler,
      RedisTransport transport,
      KeyLayout layout,
      Function<PrimaryConnection, OperationBatcher> batcherFactory) {
    this.config = config;
    this.scheduler = scheduler;
    this.transport = transport;
    this.layout = layout;
    this.cluster = config.mode() == RedisMode.CLUSTER;
    String serverName = config.describeServers();
    this.errors = new RedisErrors(config, serverName);
    this.guard =
        new ConnectionGuard("discovery", serverName, errors, scheduler, this::connectTransport);
    this.subscriber =
        new ChannelSubscriber(
            errors,
            this::refreshSessions,
            () -> batchers.values().forEach(batcher -> batcher.getSession().requestHeartbeat()));
    this.batcherFactory = batcherFactory;
  }

  /** Connects in the background, and reconnects until it is closed. */
  public void connect() {
    lastReadyNanos = scheduler.nowNanos();
    refreshPeriodically();
  }

  /** See {@link LockStore#setWakeUpListener}. */
  public void setWakeUpListener(LongConsumer listener) {
    subscriber.setWakeUpListener(listener);
  }

  /** Sets the listener for other nodes' JSON messages. It must not block. */
  public void setNodeMessageListener(Consumer<String> listener) {
    subscriber.setNodeMessageListener(listener);
  }

  /** See {@link RedisTransport#getLoadedAtNanos}. */
  public long getLoadedAtNanos() {
    return transport.getLoadedAtNanos();
  }

  /** Returns the session of the primary that owns {@code slot}, if one is known. */
  public @Nullable PrimarySession findSession(int slot) {
    OperationBatcher batcher = isDiscovered() ? findBatcher(cluster ? slot : 0) : null;
    return batcher == null ? null : batcher.getSession();
  }

  public Optional<PrimarySession> findReadySession() {
    return batchers.values().stream()
        .filter(OperationBatcher::isReady)
        .map(OperationBatcher::getSession)
        .findAny();
  }

  /** Returns one slot of each primary that can have locks, and one unowned slot if there is any. */
  public Collection<Integer> listSlotPerPrimary() {
    if (!cluster || !isDiscovered() || layout.getFixedSlot().isPresent()) {
      return List.of(layout.getFixedSlot().orElse(HashSlots.NONE));
    }
    Map<@Nullable PrimaryConnection, Integer> slotsByPrimary = new HashMap<>();
    IntStream.range(0, HashSlots.COUNT)
        .forEach(slot -> slotsByPrimary.put(transport.findPrimary(slot), slot));
    return slotsByPrimary.values();
  }

  /** Completes with the sessions of all primaries, in the same order on every node. */
  public CompletableFuture<List<PrimarySession>> listSessions() {
    return discoverPrimaries()
        .thenApply(
            unused -> {
              List<PrimarySession> sessions = new ArrayList<>();
              for (int slot : listSlotPerPrimary()) {
                PrimarySession session = findSession(slot);
                if (session == null) {
                  throw new CompletionException(errors.createNoPrimary(slot));
                }
                sessions.add(session);
              }
              sessions.sort(Comparator.comparing(PrimarySession::toString));
              return sessions;
            });
  }

  public boolean areAllReady() {
    return !batchers.isEmpty() && batchers.values().stream().allMatch(OperationBatcher::isReady);
  }

  /** Returns whether the discovery or any session has failed and not yet recovered. */
  public boolean hasFailed() {
    for (OperationBatcher batcher : batchers.values()) {
      if (batcher.hasFailed()) {
        return true;
      }
    }
    return guard.hasFailed();
  }

  /**
   * Returns the lowest {@link ServerClock#getMaxOffsetMillis} of a cluster, and otherwise no bound.
   */
  long findSlowestClockOffset() {
    long offsetMillis = Long.MAX_VALUE;
    if (cluster) {
      for (OperationBatcher batcher : batchers.values()) {
        offsetMillis = Math.min(offsetMillis, batcher.getSession().getClock().getMaxOffsetMillis());
      }
    }
    return offsetMillis;
  }

  boolean isDiscovered() {
    return guard.isReady();
  }

  /** Completes once {@link #isDiscovered}, or fails with a {@link StoreException}. */
  CompletableFuture<Boolean> discoverPrimaries() {
    return guard.connect();
  }

  /** Requires {@link #isDiscovered}. Outside a cluster, {@code slot} must be 0. */
  @Nullable OperationBatcher findBatcher(int slot) {
    PrimaryConnection primary = transport.findPrimary(slot);
    return primary == null ? null : getBatcher(primary);
  }

  /** Ends this node's session on each reachable primary. The result never fails. */
  public CompletableFuture<?> leaveRegistries() {
    return CompletableFuture.allOf(
        batchers.values().stream()
            .map(batcher -> batcher.getSession().getHeartbeatTask().leaveRegistry())
            .toArray(CompletableFuture<?>[]::new));
  }

  void close() {
    closed = true;
    guard.close();
    transport.close();
    batchers.values().forEach(OperationBatcher::close);
  }

  private OperationBatcher getBatcher(PrimaryConnection primary) {
    // Unlike computeIfAbsent, get never locks.
    OperationBatcher existing = batchers.get(primary);
    return existing != null ? existing : batchers.computeIfAbsent(primary, batcherFactory);
  }

  private CompletableFuture<?> connectTransport() {
    return transport
        .connect()
        .exceptionallyCompose(
            thrown -> CompletableFuture.failedFuture(errors.toConnectFailure(thrown)));
  }

  private void refreshPeriodically() {
    scheduler.scheduleAt(scheduler.nowNanos() + REFRESH_INTERVAL_NANOS, this::refreshPeriodically);
    refreshSessions();
    rediscoverIfUnreachable();
  }

  /**
   * Connects the session of each current primary, and retires the others. It does not wait for an
   * operation, because a client can detect data loss only on a server that it has inspected before.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The guard logs a failure.
  private void refreshSessions() {
    if (closed) {
      return;
    } else if (!isDiscovered()) {
      discoverPrimaries().thenRun(this::refreshSessions);
      return;
    }
    Set<OperationBatcher> currentBatchers = new HashSet<>();
    OptionalInt fixedSlot = layout.getFixedSlot();
    for (PrimaryConnection primary : transport.listPrimaries()) {
      if (fixedSlot.isEmpty() || primary.equals(transport.findPrimary(fixedSlot.getAsInt()))) {
        currentBatchers.add(getBatcher(primary));
      }
    }
    Map<PrimaryConnection, Integer> highestSlots =
        cluster && fixedSlot.isEmpty() ? transport.findHighestSlots() : Map.of();
    new HashMap<>(batchers)
        .forEach(
            (primary, batcher) -> {
              if (currentBatchers.contains(batcher)) {
                batcher.getSession().refreshState(highestSlots.get(primary));
              } else if (batchers.remove(primary, batcher)) {
                batcher.retireSession();
              }
            });
    transport.subscribe(layout.getChannel(layout.getInstanceId()), subscriber);
  }

  /**
   * Redisson never returns to the configured addresses, so it cannot recover by itself once the
   * sentinels or nodes that it last discovered are gone.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The sessions log the outage.
  private void rediscoverIfUnreachable() {
    long nowNanos = scheduler.nowNanos();
    if (closed || !isDiscovered() || findReadySession().isPresent()) {
      lastReadyNanos = nowNanos;
    } else if (nowNanos - lastReadyNanos
        > Scheduler.toNanos(config.timeout()) + REDISCOVERY_DELAY_NANOS) {
      lastReadyNanos = Long.MAX_VALUE;
      LOG.log(Level.DEBUG, () -> "Reconnecting to " + config.describeServers() + " (discovery).");
      connectTransport().whenComplete((unused, thrown) -> lastReadyNanos = scheduler.nowNanos());
    }
  }
}
