package dev.latchkey.internal.redis.protocol;

import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.LockSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Decodes the replies of {@code readSnapshot} in {@code admin.lua}. */
public final class SnapshotDecoder {
  /**
   * One reply. A key with many holders needs several.
   *
   * @param ttlMillis the lock's TTL; negative if it has none
   * @param fieldCount the size of the lock's hash, or 1 for a key of another type
   * @param holderFields alternating names and values
   * @param waiterFields alternating names and tickets
   */
  public record Page(
      long nowMillis,
      long ttlMillis,
      int fieldCount,
      List<String> holderFields,
      int waiterCount,
      List<String> waiterFields,
      String nextCursor) {}

  private SnapshotDecoder() {}

  /**
   * Combines the {@code pages} of {@code key} into a snapshot of at most {@code maxEntries}
   * holders.
   */
  public static LockSnapshot decodeSnapshot(String key, List<Page> pages, int maxEntries) {
    Page firstPage = pages.getFirst();
    List<String> fields = pages.stream().flatMap(page -> page.holderFields().stream()).toList();
    int holderCount = firstPage.fieldCount();
    int maxHolders = 1;
    List<LockSnapshot.Holder> holders = new ArrayList<>();
    for (int i = 0; i < fields.size() && holders.size() < maxEntries; i += 2) {
      KeyLayout.AttemptId attempt = KeyLayout.parseAttemptName(fields.get(i));
      LockSnapshot.Holder holder = decodeHolder(attempt, fields.get(i + 1), firstPage.nowMillis());
      if (holder.expiresInMillis() > 0) {
        maxHolders = attempt.maxHolders();
        holders.add(holder);
      } else {
        holderCount--;
      }
    }
    if (fields.isEmpty() && holderCount > 0) {
      holderCount = 1;
      holders.add(createForeignHolder(firstPage.ttlMillis()));
    }
    return new LockSnapshot(
        key, maxHolders, holderCount, holders, firstPage.waiterCount(), decodeWaiters(firstPage));
  }

  static Page decodePage(Object reply) {
    List<?> fields = (List<?>) reply;
    return new Page(
        (Long) fields.get(0),
        (Long) fields.get(1),
        ((Long) fields.get(2)).intValue(),
        decodeStrings(fields.get(3)),
        ((Long) fields.get(4)).intValue(),
        decodeStrings(fields.get(5)),
        (String) fields.get(6));
  }

  private static List<String> decodeStrings(Object reply) {
    return ((List<?>) reply).stream().map(String.class::cast).toList();
  }

  private static List<LockSnapshot.Waiter> decodeWaiters(Page page) {
    List<LockSnapshot.Waiter> waiters = new ArrayList<>();
    for (int i = 0; i < page.waiterFields().size(); i += 2) {
      KeyLayout.AttemptId attempt = KeyLayout.parseAttemptName(page.waiterFields().get(i));
      // A ticket is the arrival time in microseconds.
      long arrivalMillis = (long) Double.parseDouble(page.waiterFields().get(i + 1)) / 1_000;
      long ageMillis = Math.max(0, page.nowMillis() - arrivalMillis);
      waiters.add(
          new LockSnapshot.Waiter(
              attempt.instanceId(), attempt.maxHolders(), attempt.fair(), ageMillis));
    }
    return waiters;
  }

  /** {@code value} has the expiry time, the token, the grant time, the node and the method. */
  private static LockSnapshot.Holder decodeHolder(
      KeyLayout.AttemptId attempt, String value, long nowMillis) {
    String[] parts = value.split(" ", 5);
    long grantedMillis = Long.parseLong(parts[2]);
    return new LockSnapshot.Holder(
        attempt.state(),
        attempt.attemptName(),
        attempt.instanceId(),
        attempt.id(),
        parts[3],
        parts.length > 4 ? parts[4] : "",
        Instant.ofEpochMilli(grantedMillis),
        Math.max(0, nowMillis - grantedMillis),
        Long.parseLong(parts[0]) - nowMillis,
        List.of(Long.parseLong(parts[1]) << AcquireReply.HAND_OFF_BITS));
  }

  private static LockSnapshot.Holder createForeignHolder(long ttlMillis) {
    return new LockSnapshot.Holder(
        LockSnapshot.State.FOREIGN, "", "", 0, "", "", Instant.EPOCH, 0, ttlMillis, List.of());
  }
}
