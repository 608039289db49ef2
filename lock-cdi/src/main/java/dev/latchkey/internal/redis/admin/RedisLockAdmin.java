package dev.latchkey.internal.redis.admin;

import dev.latchkey.internal.redis.pipeline.DuplicateServerDetector;
import dev.latchkey.internal.redis.pipeline.PrimaryRegistry;
import dev.latchkey.internal.redis.pipeline.PrimarySession;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.store.LocalLocks;
import dev.latchkey.internal.store.LockAdmin;
import dev.latchkey.internal.store.LockSnapshot;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.NodeSnapshot;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.store.StoreHealth;
import dev.latchkey.internal.util.Scheduler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The admin interface of one Redis deployment, or of the servers of a quorum. Thread-safe. */
public final class RedisLockAdmin implements LockAdmin {
  private final LockStore store;
  private final List<AdminOperations> deployments;
  private final KeyLayout layout;
  private final DuplicateServerDetector duplicateDetector;
  private final int majority;
  private final NodeMessenger messenger;

  /**
   * Creates the interface, and starts to handle other nodes' messages.
   *
   * @param store supplies the timeout and its message
   * @param deployments one element, or one for each server of a quorum
   */
  public RedisLockAdmin(
      LockStore store,
      List<AdminOperations> deployments,
      KeyLayout layout,
      DuplicateServerDetector duplicateDetector,
      Scheduler scheduler,
      LocalLocks localLocks) {
    this.store = store;
    this.deployments = deployments;
    this.layout = layout;
    this.duplicateDetector = duplicateDetector;
    this.majority = deployments.size() / 2 + 1;
    this.messenger = new NodeMessenger(deployments, layout.getInstanceId(), scheduler, localLocks);
  }

  @Override
  public Page listLocks(String prefix, int limit, @Nullable String cursor, int maxEntries)
      throws StoreException {
    Deadline deadline = createDeadline();
    KeyScanner scanner = createScanner(prefix, limit, cursor, deadline);
    String nextCursor = scanner.scanPage(deadline);

    List<String> keys = List.copyOf(scanner.getMatchesByKey().keySet());
    List<KeyScanner.KeyMatch> matches = List.copyOf(scanner.getMatchesByKey().values());
    Map<Integer, List<LockSnapshot>> snapshotsByServer = readSnapshots(keys, maxEntries, deadline);
    List<LockSnapshot> locks = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      int keyIndex = i;
      KeyScanner.KeyMatch match = matches.get(i);
      mergeIfInUse(snapshotsByServer, keyIndex)
          .filter(lock -> !match.queueOnly() || lock.holderCount() == 0)
          .filter(lock -> !wasAlreadyListed(match.cursor(), snapshotsByServer, keyIndex, lock))
          .ifPresent(locks::add);
    }
    return new Page(locks, nextCursor);
  }

  @Override
  public Optional<LockSnapshot> findLock(String key, int maxEntries) throws StoreException {
    return mergeIfInUse(readSnapshots(List.of(key), maxEntries, createDeadline()), 0);
  }

  @Override
  public boolean revokeHolder(
      String key, LockSnapshot.Holder holder, boolean immediately, String revokedBy)
      throws StoreException {
    boolean wasHeld =
        requestFromAll(
                deployment -> deployment.revokeHolder(key, holder.name(), immediately),
                createDeadline())
            .containsValue(true);
    if (wasHeld) {
      messenger.sendRevocation(key, holder, revokedBy);
    }
    return wasHeld;
  }

  @Override
  public Optional<Map<String, NodeSnapshot>> queryNodes(
      Map<String, ? extends Collection<String>> keysByInstanceId) {
    return messenger.queryNodes(keysByInstanceId);
  }

  @Override
  public Supplier<StoreHealth> startHealthCheck() {
    return new HealthProbe(deployments, majority, duplicateDetector)::awaitHealth;
  }

  private KeyScanner createScanner(
      String prefix, int limit, @Nullable String cursor, Deadline deadline) throws StoreException {
    List<CompletableFuture<List<PrimarySession>>> sessionLists =
        deployments.stream()
            .map(AdminOperations::getPrimaries)
            .map(PrimaryRegistry::listSessions)
            .toList();
    boolean quorum = deployments.size() > 1;
    List<CompletableFuture<PrimarySession>> servers;
    int listingId = prefix.hashCode();
    if (quorum) {
      servers = sessionLists.stream().map(sessions -> sessions.thenApply(List::getFirst)).toList();
    } else {
      List<PrimarySession> sessions = deadline.awaitResult(sessionLists.getFirst());
      servers = sessions.stream().map(CompletableFuture::completedFuture).toList();
      listingId ^= sessions.toString().hashCode();
    }
    // Any majority of a quorum overlaps the majority that has the lock.
    int requiredServerCount = quorum ? majority : servers.size();
    ScanCursor start =
        ScanCursor.parseCursor(cursor, listingId, servers.size(), requiredServerCount);
    return new KeyScanner(servers, requiredServerCount, layout, prefix, limit, start);
  }

  private Map<Integer, List<LockSnapshot>> readSnapshots(
      List<String> keys, int maxEntries, Deadline deadline) throws StoreException {
    return requestFromAll(deployment -> deployment.readSnapshots(keys, maxEntries), deadline);
  }

  /** Returns the replies of at least a majority, by index in {@link #deployments}. */
  private <T> Map<Integer, T> requestFromAll(
      Function<AdminOperations, CompletableFuture<T>> request, Deadline deadline)
      throws StoreException {
    List<CompletableFuture<T>> replies = deployments.stream().map(request).toList();
    deadline.awaitSuccesses(replies, majority);
    return IntStream.range(0, replies.size())
        .filter(index -> Deadline.hasSucceeded(replies.get(index)))
        .boxed()
        .collect(Collectors.toMap(index -> index, index -> replies.get(index).resultNow()));
  }

  private Optional<LockSnapshot> mergeIfInUse(
      Map<Integer, List<LockSnapshot>> snapshotsByServer, int keyIndex) {
    int missingReplyCount = deployments.size() - snapshotsByServer.size();
    List<LockSnapshot> copies =
        snapshotsByServer.values().stream().map(snapshots -> snapshots.get(keyIndex)).toList();
    return Optional.of(SnapshotMerger.mergeSnapshots(copies, majority - missingReplyCount))
        .filter(RedisLockAdmin::isInUse);
  }

  /** Returns whether a quorum's listing has already found {@code lock} on an earlier server. */
  private static boolean wasAlreadyListed(
      ScanCursor cursor,
      Map<Integer, List<LockSnapshot>> snapshotsByServer,
      int keyIndex,
      LockSnapshot lock) {
    return snapshotsByServer.entrySet().stream()
        .anyMatch(
            server ->
                cursor
                    .findCompletedScanStart(server.getKey())
                    .filter(
                        scanStart ->
                            existedBefore(scanStart, server.getValue().get(keyIndex), lock))
                    .isPresent());
  }

  /** The scan may have missed a {@code copy} that reached its server after {@code scanStart}. */
  private static boolean existedBefore(Instant scanStart, LockSnapshot copy, LockSnapshot lock) {
    if (lock.holders().isEmpty()) {
      return isInUse(copy);
    }
    String holderName = lock.holders().getFirst().name();
    return copy.holders().stream()
        .anyMatch(
            holder ->
                holder.name().equals(holderName)
                    && holder.state() != LockSnapshot.State.FOREIGN
                    && holder.since().isBefore(scanStart));
  }

  private static boolean isInUse(LockSnapshot lock) {
    return lock.holderCount() > 0 || lock.waiterCount() > 0;
  }

  private Deadline createDeadline() {
    return new Deadline(store.getTimeoutNanos(), store.getTimeoutMessage());
  }
}
