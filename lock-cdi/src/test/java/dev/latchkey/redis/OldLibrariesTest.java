package dev.latchkey.redis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.fixtures.ChildProcess;
import dev.latchkey.internal.store.LockAdmin;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * An application whose own POM chooses the versions of the libraries that it shares with Latchkey.
 */
class OldLibrariesTest extends SingleServerTestBase {
  @Test
  void acquiresAndReceivesRevocationWithOldestSupportedVersions() throws Exception {
    RedisLockManager operator = managers.connectManager(redis.getAddress());
    LockHandle held = operator.acquire(KEY);
    try (ChildProcess application = startApplication("redisson-4.0.0.jar", "gson-2.10.jar")) {
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> redis.listKeys().stream().anyMatch(key -> key.endsWith("queue:k")));
      assertThat(application.getOutput()).doesNotContain("granted");

      held.close();
      application.awaitOutput("granted");
      LockAdmin locks = ManagerFixture.getAdmin(operator);
      locks.revokeHolder(
          "k", locks.findLock("k", 1).orElseThrow().holders().getFirst(), false, "test");

      assertThat(application.awaitExit()).as(application.getOutput()).isZero();
      assertThat(application.getOutput()).contains("revoked by \"test\"");
    }
  }

  @Test
  void rejectsAllUnsupportedVersionsWithRemedy() throws InterruptedException {
    try (ChildProcess application = startApplication("redisson-3.52.0.jar", "gson-2.9.1.jar")) {
      assertThat(application.awaitExit()).isNotZero();
      assertThat(application.getOutput())
          .contains("org.redisson:redisson is too old for Latchkey. Declare 4.0 or later")
          .contains("com.google.code.gson:gson is too old for Latchkey. Declare 2.10 or later")
          .doesNotContain("opened");
    }
  }

  private ChildProcess startApplication(String redisson, String gson) {
    List<Path> oldJars =
        Stream.of(redisson, gson).map(Path.of("target/dependency")::resolve).toList();
    assertThat(oldJars).allSatisfy(jar -> assertThat(jar).exists());
    Stream<String> otherEntries =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getProperty("java.class.path"))
            .filter(entry -> !new File(entry).getName().matches("(redisson|gson)-.*"));
    String classPath =
        Stream.concat(oldJars.stream().map(jar -> jar.toAbsolutePath().toString()), otherEntries)
            .collect(joining(File.pathSeparator));
    return ChildProcess.startJava(
        List.of("-cp", classPath, Application.class.getName(), redis.getAddress()), Map.of());
  }

  static final class Application {
    public static void main(String[] arguments) {
      try (var locks =
          RedisLockManager.open(Map.of("lock.redis.address", arguments[0], "lock.wait", "1m"))) {
        System.out.println("opened");
        try (LockHandle handle = locks.acquire(KEY.lease(Duration.ofMinutes(5)))) {
          System.out.println("granted");
          handle.whenLost().toCompletableFuture().join();
          handle.ensureHeld();
        } catch (LockLostException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }
}
