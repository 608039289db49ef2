package dev.latchkey.it;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.redis.RedisLockManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A lock client in its own JVM. Arguments: the Redis address, then {@code count FILE} or {@code
 * hold}.
 */
public final class LockClientMain {
  private LockClientMain() {}

  public static void main(String[] arguments) throws Exception {
    try (RedisLockManager locks =
        RedisLockManager.open(
            Map.of("lock.redis.address", arguments[0], "lock.redis.trust-empty-store", "true"))) {
      switch (arguments[1]) {
        case "count" -> incrementCounter(locks, Path.of(arguments[2]));
        case "hold" -> holdUntilInput(locks);
        default -> throw new IllegalArgumentException("Unknown command: " + arguments[1]);
      }
    }
  }

  /**
   * Increments the count in {@code file} 1,000 times. Its second line is the last fencing token.
   */
  private static void incrementCounter(LockManager locks, Path file) throws Exception {
    locks.acquire(LockRequest.of("connected")).close();
    System.out.println("ready");
    System.in.read();
    try (ExecutorService executor = Executors.newFixedThreadPool(8)) {
      Callable<Path> increment =
          () ->
              locks.call(
                  LockRequest.of("counter").waitForever(),
                  handle -> {
                    List<String> lines = Files.readAllLines(file);
                    assertThat(handle.token()).isGreaterThan(Long.parseLong(lines.get(1)));
                    return Files.write(
                        file,
                        List.of("" + (Integer.parseInt(lines.get(0)) + 1), "" + handle.token()));
                  });
      for (Future<Path> result : executor.invokeAll(Collections.nCopies(1_000, increment))) {
        result.get();
      }
    }
  }

  private static void holdUntilInput(LockManager locks) throws IOException {
    LockHandle handle = locks.acquire(LockRequest.of("k").lease(ofMillis(1_500)));
    System.out.println("token " + handle.token() + " held");
    System.in.read();
    System.out.println("still held: " + handle.isHeld());
    handle.close();
  }
}
