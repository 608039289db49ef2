package dev.latchkey.internal.redis.admin;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.redis.pipeline.OperationRouter;
import dev.latchkey.internal.redis.pipeline.PrimaryRegistry;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.protocol.OperationFactory;
import dev.latchkey.internal.redis.protocol.ScanCommands;
import dev.latchkey.internal.redis.protocol.ServerCommands;
import dev.latchkey.internal.redis.protocol.SnapshotDecoder;
import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.store.LockSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** An operator's requests to one deployment. They are batched like lock operations. */
public final class AdminOperations {
  /** Bounds how long one snapshot operation blocks Redis. */
  private static final int MAX_HOLDERS_PER_PAGE = 1_000;

  private final RedisConfig config;
  private final KeyLayout layout;
  private final OperationFactory operations;
  private final OperationRouter router;

  public AdminOperations(RedisConfig config, KeyLayout layout, OperationRouter router) {
    this.config = config;
    this.layout = layout;
    this.operations = new OperationFactory(layout);
    this.router = router;
  }

  RedisConfig getConfig() {
    return config;
  }

  PrimaryRegistry getPrimaries() {
    return router.getPrimaries();
  }

  /** Completes with one snapshot for each of {@code keys}, in the same order. */
  CompletableFuture<List<LockSnapshot>> readSnapshots(List<String> keys, int maxEntries) {
    List<CompletableFuture<LockSnapshot>> snapshots =
        keys.stream()
            .map(
                key ->
                    readPages(key, maxEntries, ScanCommands.INITIAL_CURSOR, new ArrayList<>())
                        .thenApply(pages -> SnapshotDecoder.decodeSnapshot(key, pages, maxEntries)))
            .toList();
    return CompletableFuture.allOf(snapshots.toArray(CompletableFuture<?>[]::new))
        .thenApply(unused -> snapshots.stream().map(CompletableFuture::join).toList());
  }

  /** See {@link OperationFactory#createRevocation}. */
  CompletableFuture<Boolean> revokeHolder(String key, String holderName, boolean immediately) {
    return router.submit(operations.createRevocation(key, holderName, immediately));
  }

  /** See {@link OperationFactory#createHealthProbe}. */
  CompletableFuture<Long> probeSlot(int slot) {
    return router.submit(operations.createHealthProbe(slot));
  }

  /** See {@link OperationRouter#estimateWaitNanos}. */
 long estimateWaitNanos(int slot) {
 return router.estimateWaitNanos(slot);
 }

 /** Publishes {@code json} to the manager {@code instanceId}, with no guarantee of delivery. */
  void publishMessage(String instanceId, String json) {
    Command publish = ServerCommands.createPublish(layout.getChannel(instanceId), json);
    var unused =
        getPrimaries()
            .findReadySession()
            .map(session -> session.sendCommand(publish, reply -> true));
  }

  private CompletableFuture<List<SnapshotDecoder.Page>> readPages(
      String key, int remainingEntries, String cursor, List<SnapshotDecoder.Page> pages) {
    return router
        .submit(
            operations.createSnapshot(
                key, Math.min(remainingEntries, MAX_HOLDERS_PER_PAGE), cursor))
        .thenCompose(
            page -> {
              pages.add(page);
              return remainingEntries <= MAX_HOLDERS_PER_PAGE
                      || page.nextCursor().equals(ScanCommands.INITIAL_CURSOR)
                  ? CompletableFuture.completedFuture(pages)
                  : readPages(
                      key, remainingEntries - MAX_HOLDERS_PER_PAGE, page.nextCursor(), pages);
            });
  }
}
