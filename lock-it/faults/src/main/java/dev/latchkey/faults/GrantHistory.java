package dev.latchkey.faults;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * The grants, and the counters that they protect, in a file that all processes memory-map, so that
 * the records of a killed worker survive. Times are {@link System#nanoTime} values, which share one
 * clock across processes on Linux and macOS.
 */
@SuppressWarnings("EnumOrdinal") // The same build writes and reads the file.
final class GrantHistory {
  /** The fields of the record for one grant of one key. */
  enum Field {
    KEY_INDEX,
    WORKLOAD,
    WORKER_INDEX,
    TOKEN,
    /** A time after the lock was acquired. */
    VALID_FROM_NANOS,
    /** The latest time after which {@code isHeld()} still returned true, or 0. */
    VALID_UNTIL_NANOS,
    /** The value read from the fenced counter. */
    FENCED_READ,
    /** The value written to the fenced counter, or 0. */
    FENCED_WRITE,
    /** The value written to the unfenced counter, or 0. */
    UNFENCED_WRITE,
    /** A time before the grant, if this is a {@code JOB} that finished under its lock; else 0. */
    JOB_REQUEST_NANOS
  }

  private static final VarHandle LONG_VIEW =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int FIELD_COUNT = Field.values().length;
  private static final int MAX_GRANTS = 20_000_000;

  private static final int GRANT_COUNT_INDEX = 0;
  private static final int LAST_SUCCESS_OFFSET = 1;
  private static final int COUNTERS_OFFSET =
      LAST_SUCCESS_OFFSET + Worker.WORKER_COUNT * Workload.values().length;
  private static final int GRANTS_OFFSET = COUNTERS_OFFSET + 2 * Workload.KEY_COUNT;

  private final ByteBuffer buffer;

  GrantHistory(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
      // The file is sparse, so only written pages use disk space.
      buffer =
          channel.map(
              FileChannel.MapMode.READ_WRITE,
              0,
              8L * (GRANTS_OFFSET + (long) FIELD_COUNT * MAX_GRANTS));
    }
  }

  /** Appends a grant record and returns its ID. IDs start at 1. */
  int addGrant(int keyIndex, Workload workload, int workerIndex, long token, long validFromNanos) {
    int grantId = (int) (long) LONG_VIEW.getAndAdd(buffer, 8 * GRANT_COUNT_INDEX, 1L) + 1;
    setField(grantId, Field.KEY_INDEX, keyIndex);
    setField(grantId, Field.WORKLOAD, workload.ordinal());
    setField(grantId, Field.WORKER_INDEX, workerIndex);
    setField(grantId, Field.TOKEN, token);
    setField(grantId, Field.VALID_FROM_NANOS, validFromNanos);
    return grantId;
  }

  int getGrantCount() {
    return (int) readLong(GRANT_COUNT_INDEX);
  }

  Workload getWorkload(int grantId) {
    return Workload.values()[(int) getField(grantId, Field.WORKLOAD)];
  }

  long getField(int grantId, Field field) {
    return readLong(GRANTS_OFFSET + grantId * FIELD_COUNT + field.ordinal());
  }

  void setField(int grantId, Field field, long value) {
    writeLong(GRANTS_OFFSET + grantId * FIELD_COUNT + field.ordinal(), value);
  }

  /** Returns the start time of the worker's last successful acquire in {@code workload}. */
  long getLastSuccessNanos(int workerIndex, Workload workload) {
    return readLong(
        LAST_SUCCESS_OFFSET + workerIndex * Workload.values().length + workload.ordinal());
  }

  void recordSuccess(int workerIndex, Workload workload, long requestStartNanos) {
    writeLong(
        LAST_SUCCESS_OFFSET + workerIndex * Workload.values().length + workload.ordinal(),
        requestStartNanos);
  }

  long getUnfencedCounter(int keyIndex) {
    return readLong(COUNTERS_OFFSET + 2 * keyIndex);
  }

  void setUnfencedCounter(int keyIndex, long value) {
    writeLong(COUNTERS_OFFSET + 2 * keyIndex, value);
  }

  /** Reads the fenced counter into {@code FENCED_READ}. Returns false if the token is stale. */
  boolean tryFencedRead(int grantId) {
    return tryFencedAccess(grantId, false);
  }

  /** Writes {@code FENCED_READ + 1} to the fenced counter. Returns false if the token is stale. */
  boolean tryFencedWrite(int grantId) {
    return tryFencedAccess(grantId, true);
  }

  /**
   * Accesses the key's fenced counter and stores the grant's token in it, like a SQL update with
   * {@code WHERE lock_token <= :token}. The counter is encoded as the ID of the last grant that
   * accessed it, plus a write bit. Each access is therefore one compare-and-set, which a paused
   * worker cannot block.
   *
   * @return false if a grant with a higher token has accessed the counter
   */
  private boolean tryFencedAccess(int grantId, boolean isWrite) {
    int counterIndex = COUNTERS_OFFSET + 2 * (int) getField(grantId, Field.KEY_INDEX) + 1;
    while (true) {
      long lastAccess = readLong(counterIndex);
      int lastGrantId = (int) (lastAccess >> 1);
      if (getField(lastGrantId, Field.TOKEN) > getField(grantId, Field.TOKEN)) {
        return false;
      } else if (!isWrite) {
        setField(
            grantId,
            Field.FENCED_READ,
            getField(lastGrantId, Field.FENCED_READ) + (lastAccess & 1));
      }
      if ((boolean)
          LONG_VIEW.compareAndSet(
              buffer, 8 * counterIndex, lastAccess, (long) grantId << 1 | (isWrite ? 1 : 0))) {
        return true;
      }
    }
  }

  private long readLong(int index) {
    return (long) LONG_VIEW.getVolatile(buffer, 8 * index);
  }

  private void writeLong(int index, long value) {
    LONG_VIEW.setVolatile(buffer, 8 * index, value);
  }
}
