package dev.latchkey.internal.redis.admin;

import static dev.latchkey.internal.redis.protocol.ScanCommands.INITIAL_CURSOR;

import dev.latchkey.internal.store.InvalidCursorException;
import dev.latchkey.internal.store.LockAdmin;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a listing resumes. It has all the state, so any node can serve the next page.
 *
 * @param listingId a hash of the listing's servers and prefix
 * @param skippedServers a bit for each server of a quorum that could not be scanned
 * @param startTimesMillis when the scan of each server of a quorum began, on that server's clock
 * @param position the current server's {@code SCAN} cursor
 * @param partialReplyEnd if the page ended within a {@code SCAN} reply, that reply's cursor
 * @param lastName the last name that the page took from that reply
 */
record ScanCursor(
    int listingId,
    int serverIndex,
    long skippedServers,
    List<Long> startTimesMillis,
    String position,
    String partialReplyEnd,
    String lastName) {
  private static final Pattern FORMAT =
      Pattern.compile(
          "(?s)(-?\\d{1,10}) (\\d{1,4}) (\\d{1,19}) ([\\d,]{0,999}) (\\d{1,20}) (\\d{0,20}) (.*)");

  /**
   * Parses {@code text}, or returns the first page's cursor if it is null.
   *
   * @throws InvalidCursorException if {@code text} is not a cursor of the listing
   */
  static ScanCursor parseCursor(
      @Nullable String text, int listingId, int serverCount, int requiredServerCount) {
    if (text == null) {
      return new ScanCursor(listingId, 0, 0, List.of(), INITIAL_CURSOR, "", "");
    }
    Matcher parts = FORMAT.matcher(text);
    if (!parts.matches()) {
      throw new InvalidCursorException(LockAdmin.MALFORMED_CURSOR_MESSAGE);
    } else if (Long.parseLong(parts.group(1)) != listingId) {
      throw new InvalidCursorException(
          "cursor belongs to a listing with another prefix, or Redis has changed its primaries"
              + " since. Repeat the request without cursor.");
    }
    ScanCursor cursor;
    try {
      cursor =
          new ScanCursor(
              listingId,
              Integer.parseInt(parts.group(2)),
              Long.parseLong(parts.group(3)),
              Stream.of(parts.group(4).split(","))
                  .filter(time -> !time.isEmpty())
                  .map(Long::valueOf)
                  .toList(),
              Long.toUnsignedString(Long.parseUnsignedLong(parts.group(5))),
              parts.group(6),
              parts.group(7));
    } catch (NumberFormatException e) {
      throw new InvalidCursorException(e);
    }
    if (cursor.countScannedServers() >= requiredServerCount
        || Long.bitCount(cursor.skippedServers) > serverCount - requiredServerCount) {
      throw new InvalidCursorException(LockAdmin.MALFORMED_CURSOR_MESSAGE);
    }
    return cursor;
  }

  ScanCursor advanceTo(String nextPosition) {
    return nextPosition.equals(INITIAL_CURSOR)
        ? advanceToNextServer(skippedServers)
        : new ScanCursor(
            listingId, serverIndex, skippedServers, startTimesMillis, nextPosition, "", "");
  }

  ScanCursor withPartialReply(String replyEnd, String lastTakenName) {
    return new ScanCursor(
        listingId,
        serverIndex,
        skippedServers,
        startTimesMillis,
        position,
        replyEnd,
        lastTakenName);
  }

  ScanCursor skipServer() {
    return advanceToNextServer(skippedServers | 1L << serverIndex);
  }

  boolean hasStartTime() {
    return startTimesMillis.size() > serverIndex;
  }

  /** Sets the current server's start time, and 0 for any server that was skipped without one. */
  ScanCursor withStartTime(long timeMillis) {
    List<Long> timesMillis =
        IntStream.rangeClosed(0, serverIndex)
            .mapToObj(
                i ->
                    i == serverIndex
                        ? timeMillis
                        : i < startTimesMillis.size() ? startTimesMillis.get(i) : 0)
            .toList();
    return new ScanCursor(
        listingId, serverIndex, skippedServers, timesMillis, position, partialReplyEnd, lastName);
  }

  /**
   * Returns when the scan of server {@code index} began, if that is known and the scan is complete.
   */
  Optional<Instant> findCompletedScanStart(int index) {
    return index < Math.min(serverIndex, startTimesMillis.size())
            && (skippedServers & 1L << index) == 0
        ? Optional.of(Instant.ofEpochMilli(startTimesMillis.get(index)))
        : Optional.empty();
  }

  /** Returns how many servers have been scanned completely. */
  int countScannedServers() {
    return serverIndex - Long.bitCount(skippedServers);
  }

  String formatCursor() {
    String times = startTimesMillis.stream().map(String::valueOf).collect(Collectors.joining(","));
    return String.join(
        " ",
        "" + listingId,
        "" + serverIndex,
        "" + skippedServers,
        times,
        position,
        partialReplyEnd,
        lastName);
  }

  private ScanCursor advanceToNextServer(long newSkippedServers) {
    return new ScanCursor(
        listingId, serverIndex + 1, newSkippedServers, startTimesMillis, INITIAL_CURSOR, "", "");
  }
}
