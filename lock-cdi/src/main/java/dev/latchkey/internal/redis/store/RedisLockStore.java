package dev.latchkey.internal.redis.store;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.redis.pipeline.OperationRouter;
import dev.latchkey.internal.redis.pipeline.PrimaryRegistry;
import dev.latchkey.internal.redis.pipeline.RedisErrors;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.protocol.OperationFactory;
import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.HolderEntry;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.ReclaimSource;
import dev.latchkey.internal.store.RenewalReply;
import dev.latchkey.internal.util.Scheduler;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/** The lock store on one Redis deployment. Each method submits one script operation. */
public final class RedisLockStore implements LockStore {
  private final RedisConfig config;
  private final KeyLayout layout;
  private final Scheduler scheduler;
  private final OperationFactory operations;
  private final OperationRouter router;
  private final PrimaryRegistry primaries;

  public RedisLockStore(
      RedisConfig config, KeyLayout layout, OperationRouter router, Scheduler scheduler) {
    this.layout = layout;
    this.scheduler = scheduler;
    this.config = config;
    this.operations = new OperationFactory(layout);
    this.router = router;
    this.primaries = router.getPrimaries();
  }

  @Override
  public void setWakeUpListener(LongConsumer listener) {
    primaries.setWakeUpListener(listener);
  }

  @Override
  public void setReclaimSource(ReclaimSource source) {
    router.setReclaimSource(source);
  }

  @Override
  public boolean wasRecentlyAvailable(String key) {
    return router.wasRecentlyAvailable(layout.getSlot(key));
  }

  @Override
  public boolean isInFirstRecovery() {
    return router.isInFirstRecovery();
  }

  @Override
  public CompletableFuture<RenewalReply> restoreIfFree(HolderEntry entry) {
    long nowNanos = scheduler.nowNanos();
    return nowNanos < entry.expiryNanos()
        ? router.submit(operations.createReclaim(entry, 0, nowNanos))
        : CompletableFuture.completedFuture(RenewalReply.of(false));
  }

  @Override
  public void connect() {
    primaries.connect();
  }

  @Override
  public CompletableFuture<AcquireReply> acquire(AcquireAttempt attempt, boolean enqueue) {
    return acquire(attempt, enqueue, AcquireReply.NO_TICKET);
  }

  /** For a quorum: queues by {@code ticket} instead of by arrival. */
  CompletableFuture<AcquireReply> acquire(AcquireAttempt attempt, boolean enqueue, long ticket) {
    return enqueue ? router.submit(operations.createWait(attempt, ticket)) : tryAcquire(attempt);
  }

  @Override
  public CompletableFuture<AcquireReply> retryAcquire(
      AcquireAttempt attempt, long ticket, boolean urgent) {
    return router.submit(operations.createRetry(attempt, ticket, urgent));
  }

  @Override
  public CompletableFuture<RenewalReply> renew(AcquireAttempt attempt) {
    return router.submit(operations.createRenewal(attempt));
  }

  @Override
  public CompletableFuture<Boolean> release(AcquireAttempt attempt, long holdAtLeastNanos) {
    return router.submit(operations.createRelease(attempt, holdAtLeastNanos));
  }

  @Override
  public long getTimeoutNanos() {
    return Scheduler.toNanos(config.timeout());
  }

  @Override
  public long getStartNanos() {
    return primaries.getLoadedAtNanos();
  }

  @Override
  public String getTimeoutMessage() {
    return new RedisErrors(config, toString()).getTimeoutMessage();
  }

  @Override
  public void close() {
    CompletableFuture.anyOf(primaries.leaveRegistries(), scheduler.completeAfter(getTimeoutNanos()))
        .join();
    router.close();
  }

  @Override
  public String toString() {
    return config.describeServers();
  }

  /** See {@link OperationFactory#createRenewalOrTake}. */
  CompletableFuture<RenewalReply> renewOrTake(AcquireAttempt attempt) {
    return router.submit(operations.createRenewalOrTake(attempt));
  }

  /** See {@link OperationFactory#createRaise}. */
  CompletableFuture<RenewalReply> raiseToken(AcquireAttempt attempt, long token) {
    return router.submit(operations.createRaise(attempt, token));
  }

  /** See {@link OperationFactory#createRollback}. */
  CompletableFuture<Boolean> rollBackGrant(AcquireAttempt attempt, long token) {
    return router.submit(operations.createRollback(attempt, token));
  }

  boolean isReady() {
    return primaries.areAllReady();
  }

  boolean hasFailed() {
    return primaries.hasFailed();
  }

  /** Repeats the request while the script is still removing expired entries, a few per call. */
  private CompletableFuture<AcquireReply> tryAcquire(AcquireAttempt attempt) {
    return router
        .submit(operations.createTry(attempt))
        .thenCompose(
            reply ->
                reply instanceof AcquireReply.Busy busy && busy.retryDelayNanos() == 0
                    ? tryAcquire(attempt)
                    : CompletableFuture.completedFuture(reply));
  }
}
