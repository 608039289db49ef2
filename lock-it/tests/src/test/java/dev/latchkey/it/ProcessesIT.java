package dev.latchkey.it;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.ChildProcess;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.redis.RedisLockManager;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mutual exclusion between JVMs, including killed and suspended holders. */
class ProcessesIT {
  @AutoClose private final RedisServer redis = new RedisServer();

  @AutoClose
  private final RedisLockManager locks =
      RedisLockManager.open(
          Map.of("lock.redis.address", redis.getAddress(), "lock.redis.trust-empty-store", "true"));

  @Test
  void threeJvmsLoseNoUpdateAndSeeIncreasingTokens(@TempDir Path directory) throws Exception {
    Path file = Files.write(directory.resolve("counter"), List.of("0", "0"));
    List<ChildProcess> workers =
        Stream.generate(
                () ->
                    ChildProcess.startMainClass(
                        LockClientMain.class, redis.getAddress(), "count", file.toString()))
            .limit(3)
            .toList();
    try {
      workers.forEach(worker -> worker.awaitOutput("ready"));
      for (ChildProcess worker : workers) {
        worker.writeLine("start");
      }
      for (ChildProcess worker : workers) {
        assertThat(worker.awaitExit()).as(worker::getOutput).isZero();
      }
    } finally {
      workers.forEach(ChildProcess::close);
    }

    assertThat(Files.readAllLines(file).getFirst()).isEqualTo("3000");
    assertThat(redis.listKeys()).isEmpty();
  }

  @Test
  void lockOfKilledHolderExpires() {
    try (ChildProcess holder =
        ChildProcess.startMainClass(LockClientMain.class, redis.getAddress(), "hold")) {
      holder.awaitOutput(" held");
      assertThat(locks.tryAcquire(LockRequest.of("k").waitFor(ofSeconds(2)))).isEmpty();
    }

    try (LockHandle nextHolder = locks.acquire(LockRequest.of("k").waitFor(ofSeconds(5)))) {
      assertThat(nextHolder.isHeld()).isTrue();
    }
  }

  @Test
  void suspendedHolderDetectsLossAndDoesNotReleaseNextHolder() throws Exception {
    try (ChildProcess holder =
        ChildProcess.startMainClass(LockClientMain.class, redis.getAddress(), "hold")) {
      holder.awaitOutput(" held");
      holder.sendSignal("STOP");

      try (LockHandle nextHolder = locks.acquire(LockRequest.of("k"))) {
        holder.writeLine("check");
        holder.sendSignal("CONT");

        assertThat(holder.awaitExit()).isZero();
        assertThat(holder.getOutput()).contains("still held: false");
        assertThat(nextHolder.token())
            .isGreaterThan(
                Long.parseLong(holder.getOutput().replaceAll("(?s).*token (\\d+).*", "$1")));
        assertThat(redis.listKeys()).containsExactly("lock:k");
      }
    }
  }
}
