package dev.latchkey.internal.redis.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.redis.pipeline.PrimarySession;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.protocol.KeyLayout.ScannedKey;
import dev.latchkey.internal.redis.protocol.ScanCommands;
import dev.latchkey.internal.redis.protocol.ScanCommands.ScanReply;
import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.store.StoreException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys of one page, one server at a time, with {@code SCAN} calls that each block Redis
 * for a millisecond or two. A page ends when it is full or after {@link #PAGE_TIMEOUT_NANOS}, so in
 * a large keyspace it can be empty. Used once, by one thread.
 */
final class KeyScanner {
  private static final long PAGE_TIMEOUT_NANOS = MILLISECONDS.toNanos(250);
  private static final int MAX_SCAN_COUNT = 2_000;

  /** The timeout for a server of a quorum while the listing can do without it. */
  private static final long OPTIONAL_SERVER_TIMEOUT_NANOS = MILLISECONDS.toNanos(300);

  /**
   * How a key was found.
   *
   * @param cursor the cursor at that time
   * @param queueOnly whether only the key's queue was found, and not its lock
   */
  record KeyMatch(ScanCursor cursor, boolean queueOnly) {}

  private final Map<String, KeyMatch> matchesByKey = new LinkedHashMap<>();
  private final List<CompletableFuture<PrimarySession>> servers;
  private final int requiredServerCount;
  private final KeyLayout layout;
  private final String keyPrefix;
  private final int limit;
  private ScanCursor cursor;

  /** The {@code COUNT} of the next {@code SCAN}. */
  private int scanCount;

  /**
   * Creates a scanner that resumes at {@code cursor}.
   *
   * @param requiredServerCount how many of {@code servers} must be scanned to find every lock
   */
  KeyScanner(
      List<CompletableFuture<PrimarySession>> servers,
      int requiredServerCount,
      KeyLayout layout,
      String keyPrefix,
      int limit,
      ScanCursor cursor) {
    this.servers = servers;
    this.requiredServerCount = requiredServerCount;
    this.layout = layout;
    this.keyPrefix = keyPrefix;
    this.limit = limit;
    this.cursor = cursor;
    this.scanCount = cursor.lastName().isEmpty() ? limit : 1;
  }

  /**
   * Fills {@link #getMatchesByKey}, and returns the next page's cursor, or null if there is none.
   */
  @Nullable String scanPage(Deadline deadline) throws StoreException {
    long startNanos = System.nanoTime();
    ScanCursor startCursor = cursor;
    do {
      boolean serverIsOptional =
          servers.size() - Long.bitCount(cursor.skippedServers()) > requiredServerCount;
      try {
        scanOnce(serverIsOptional ? new Deadline(OPTIONAL_SERVER_TIMEOUT_NANOS) : deadline);
      } catch (StoreException e) {
        if (!serverIsOptional) {
          throw e;
        }
        cursor = cursor.skipServer();
      }
      if (cursor.countScannedServers() >= requiredServerCount) {
        return null;
      }
    } while (matchesByKey.size() < limit
        && (cursor.equals(startCursor) || System.nanoTime() - startNanos < PAGE_TIMEOUT_NANOS));
    return cursor.formatCursor();
  }

  Map<String, KeyMatch> getMatchesByKey() {
    return matchesByKey;
  }

  private void scanOnce(Deadline deadline) throws StoreException {
    PrimarySession session = deadline.awaitResult(servers.get(cursor.serverIndex()));
    if (servers.size() > requiredServerCount && !cursor.hasStartTime()) {
      cursor =
          cursor.withStartTime(
              deadline.awaitResult(
                  session.sendCommand(ScanCommands.createTime(), ScanCommands::decodeTimeMillis)));
    }
    Command scan = ScanCommands.createScan(layout, keyPrefix, cursor.position(), scanCount);
    ScanReply reply =
        deadline.awaitResult(
            session.sendCommand(scan, rawReply -> ScanCommands.decodeScan(layout, rawReply)));
    advanceCursor(
        reply.nextCursor(),
        deadline.awaitResult(ScanFilter.selectLocks(session, layout, selectNewKeys(reply))));
  }

  /** Returns the lock and queue names in {@code reply} that no earlier page has had, sorted. */
  private List<ScannedKey> selectNewKeys(ScanReply reply) {
    String lastName = reply.nextCursor().equals(cursor.partialReplyEnd()) ? cursor.lastName() : "";
    return reply.keys().stream()
        .filter(
            scanned ->
                scanned.key().startsWith(keyPrefix) && scanned.name().compareTo(lastName) > 0)
        .sorted(Comparator.comparing(ScannedKey::name))
        .toList();
  }

  /**
   * SCAN resumes only after a whole reply, so one that exceeds the limit is repeated with a lower
   * count.
   */
  private void advanceCursor(String nextPosition, List<ScannedKey> newKeys) {
    int capacity = limit - matchesByKey.size();
    if (newKeys.size() <= capacity) {
      addMatches(newKeys);
      cursor = cursor.advanceTo(nextPosition);
      scanCount =
          Math.clamp(
              (long) scanCount * (capacity - newKeys.size()) / (newKeys.size() + 1),
              1,
              MAX_SCAN_COUNT);
      scanCount = newKeys.isEmpty() ? Math.min(2 * scanCount, MAX_SCAN_COUNT) : scanCount;
    } else if (scanCount > 1) {
      scanCount = Math.max(1, scanCount * capacity / newKeys.size() * 3 / 4);
    } else {
      addMatches(newKeys.subList(0, capacity));
      cursor = cursor.withPartialReply(nextPosition, newKeys.get(capacity - 1).name());
    }
  }

  private void addMatches(List<ScannedKey> scannedKeys) {
    for (ScannedKey scanned : scannedKeys) {
      matchesByKey.merge(
          scanned.key(),
          new KeyMatch(cursor, scanned.isQueue()),
          (earlier, later) -> earlier.queueOnly ? later : earlier);
    }
  }
}
