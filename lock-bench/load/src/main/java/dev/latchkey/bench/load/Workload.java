package dev.latchkey.bench.load;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/**
 * The callers of a benchmark and the locks that they request. Callers that share keys are split
 * over two clients.
 *
 * @param workMicros the CPU time spent in each critical section
 * @param backgroundLockCount the number of other locks that are held and renewed throughout
 * @param arrivalsPerSecond the call rate of an open-loop workload, or 0 for a closed loop
 */
public record Workload(
    int callerCount,
    boolean virtualThreads,
    KeyPattern keyPattern,
    LockKind kind,
    int workMicros,
    int backgroundLockCount,
    int arrivalsPerSecond) {
  private static final int LONG_KEY_BYTES = 1_000;
  private static final int ZIPF_KEY_COUNT = 1_000;
  private static final int ZIPF_SEQUENCE_LENGTH = 512;

  /** Returns a workload of exclusive locks with an empty critical section. */
  public static Workload of(int callerCount, KeyPattern keyPattern) {
    return of(callerCount, keyPattern, LockKind.EXCLUSIVE, 0);
  }

  public static Workload of(int callerCount, KeyPattern keyPattern, LockKind kind, int workMicros) {
    return new Workload(callerCount, false, keyPattern, kind, workMicros, 0, 0);
  }

  /** Returns a workload on one key whose calls start at a fixed rate, regardless of completions. */
  public static Workload ofOpenLoop(int arrivalsPerSecond, LockKind kind) {
    return new Workload(0, true, KeyPattern.HOT, kind, 0, 0, arrivalsPerSecond);
  }

  public Workload withVirtualThreads() {
    return new Workload(
        callerCount, true, keyPattern, kind, workMicros, backgroundLockCount, arrivalsPerSecond);
  }

  public Workload withBackgroundLocks(int lockCount) {
    return new Workload(
        callerCount, virtualThreads, keyPattern, kind, workMicros, lockCount, arrivalsPerSecond);
  }

  boolean hasSharedKeys() {
    return keyPattern == KeyPattern.HOT
        || keyPattern == KeyPattern.PRIVATE_AND_HOT
        || keyPattern == KeyPattern.ZIPF;
  }

  boolean isExclusiveHotKey() {
    return keyPattern == KeyPattern.HOT && (kind == LockKind.EXCLUSIVE || kind == LockKind.FAIR);
  }

  int getClientIndex(int callerIndex) {
    return hasSharedKeys() ? callerIndex % 2 : 0;
  }

  /**
   * Returns {@code kind}, except that one in eight callers of a {@code READ} workload writes.
   * Writers have adjacent indexes, so that both clients have some.
   */
  LockKind getLockKind(int callerIndex) {
    return kind == LockKind.READ && callerIndex / 2 % 8 == 0 ? LockKind.WRITE : kind;
  }

  /** Returns the keys of each cycle of a caller. The sequence repeats, and is deterministic. */
  List<List<String>> createKeySequence(int callerIndex) {
    String privateKey = "key:" + callerIndex + ":";
    return switch (keyPattern) {
      case PRIVATE -> List.of(List.of(privateKey));
      case PRIVATE_LONG ->
          List.of(List.of(privateKey + "x".repeat(LONG_KEY_BYTES - privateKey.length())));
      case PRIVATE_TEN -> List.of(IntStream.range(0, 10).mapToObj(i -> privateKey + i).toList());
      case HOT -> List.of(List.of("hot"));
      // Keys are acquired in sorted order, so a caller holds its own while it waits for "hot".
      case PRIVATE_AND_HOT -> List.of(List.of("caller:" + callerIndex, "hot"));
      case ZIPF ->
          Arrays.stream(
                  new ZipfDistribution(new Well19937c(callerIndex), ZIPF_KEY_COUNT, 1)
                      .sample(ZIPF_SEQUENCE_LENGTH))
              .mapToObj(rank -> List.of("rank:" + rank))
              .toList();
    };
  }
}
