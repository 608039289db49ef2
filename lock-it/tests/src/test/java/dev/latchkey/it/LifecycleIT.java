package dev.latchkey.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.fixtures.RedisServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Process startup and shutdown. {@link PayaraLifecycleIT} covers Payara's deployments. */
class LifecycleIT {
  @AutoClose private final RedisServer redis = new RedisServer();

  @Test
  void invalidAnnotationFailsQuarkusStartup() throws InterruptedException {
    try (ApplicationProcess application =
        ApplicationProcess.launch(
            ContainerType.QUARKUS,
            ApplicationProcess.createEnvironment(redis, "IT_TEMPLATE", "{millis}"))) {
      assertThat(application.process().awaitExit()).isNotZero();

      assertThat(application.process().getOutput())
          .contains(
              "@Locked on dev.latchkey.it.ScenarioResource.runLocked, key: {millis} names no"
                  + " parameter",
              "compile with -parameters");
    }
  }

  @Test
  void quarkusStartupReportsAllConfigurationErrors(@TempDir Path directory)
      throws IOException, InterruptedException {
    Path file =
        Files.writeString(directory.resolve("invalid.properties"), InvalidConfiguration.PROPERTIES);
    try (ApplicationProcess application =
        ApplicationProcess.launch(
            ContainerType.QUARKUS, Map.of(), "-Dsmallrye.config.locations=" + file.toUri())) {
      assertThat(application.process().awaitExit()).isNotZero();

      InvalidConfiguration.assertAllErrorsReported(application.process().getOutput());
    }
  }

  @Test
  void unresponsiveRedisDoesNotDelayQuarkusStartup() {
    redis.suspend();
    // If startup waited for Redis, it would block for this one-hour timeout.
    try (ApplicationProcess application =
        ApplicationProcess.start(
            ContainerType.QUARKUS,
            ApplicationProcess.createEnvironment(redis, "LOCK_REDIS_TIMEOUT", "1h"))) {
      redis.resume();

      assertThat(application.sendRequest("POST", "locked/k").body()).isEqualTo("ran");
      AdminNodes.assertAdminResourceDisabled(application);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"dev", "test"})
  void packagedQuarkusDoesNotTrustEmptyStoreUnderProfile(String profile) {
    Map<String, String> environment =
        ApplicationProcess.createEnvironment(redis, "LOCK_REDIS_RESTART_GRACE", "1h");
    environment.remove("LOCK_REDIS_TRUST_EMPTY_STORE");
    environment.put("LOCK_MANAGERS_OBSERVER_STORE", "memory");
    try (ApplicationProcess application =
        ApplicationProcess.start(
            ContainerType.QUARKUS, environment, "-Dquarkus.profile=" + profile)) {
      awaitLog(application, "dev.latchkey.*trust-empty-store");

      assertThat(application.sendRequest("POST", "locked/k").statusCode()).isEqualTo(503);
    }
  }

  @Test
  void runtimeDependenciesAreUnderSizeLimit() throws IOException {
    assertThat(new WarArchive("").getLibrarySizeBytes()).isBetween(1_000_000L, 8_600_000L);
  }

  @Test
  void usesNoAsmClassOfTheApplicationOrTheServer() throws IOException {
    try (FileSystem war = FileSystems.newFileSystem(Path.of(ApplicationProcess.SCENARIOS_WAR));
        Stream<Path> libraryFiles = Files.list(war.getPath("WEB-INF/lib"))) {
      List<Path> libraries = libraryFiles.toList();
      assertThat(libraries).noneMatch(jar -> jar.toString().contains("/asm-"));
      Path library =
          libraries.stream()
              .filter(jar -> jar.toString().contains("/lock-cdi-"))
              .findAny()
              .orElseThrow();
      try (FileSystem jar = FileSystems.newFileSystem(library);
          Stream<Path> files = Files.walk(jar.getPath("/"))) {
        assertThat(files.filter(file -> file.toString().endsWith(".class")))
            .isNotEmpty()
            .allSatisfy(
                file ->
                    assertThat(Files.readString(file, ISO_8859_1).contains("org/objectweb/"))
                        .as("%s", file)
                        .isFalse());
        assertThat(Files.readString(jar.getPath("META-INF/LICENSE-asm.txt"))).contains("INRIA");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "QUARKUS_FULL,/q/health/ready,urn:latchkey:unavailable",
    "PAYARA,/health/ready,custom error page"
  })
  void startsWithoutRedisRecoversAndAwaitsOnlyHoldersAtShutdown(
      ContainerType container, String readinessPath, String expectedOutageBody)
      throws InterruptedException {
    redis.kill();
    try (ApplicationProcess application =
        ApplicationProcess.start(
            container, ApplicationProcess.createEnvironment(redis, "IT_WAIT", "1h"))) {
      assertThat(application.sendRequest("GET", readinessPath).statusCode()).isEqualTo(503);
      HttpResponse<String> outageResponse = application.sendRequest("POST", "held/k");
      assertThat(outageResponse.statusCode()).isEqualTo(503);
      assertThat(outageResponse.body()).contains(expectedOutageBody).doesNotContain("127.0.0.1");
      awaitLog(application, "WARN.*dev.latchkey.*Trying again in the background");

      redis.restart();
      await()
          .atMost(ofSeconds(60))
          .until(() -> application.sendRequest("GET", readinessPath).statusCode() == 200);
      awaitLog(application, "INFO.*dev.latchkey.*is usable again");
      AdminNodes.assertAdminResourceDisabled(application);

      redis.sendCommand("SET", "lock:locked:foreign", "foreign-owner");
      var waiter = application.sendRequestAsync("POST", "locked/foreign");
      await()
          .until(
              () -> redis.listKeys().stream().filter(key -> key.contains("foreign")).count() == 2);
      var unused = application.sendRequestAsync("POST", "locked/k?millis=1500");
      await().pollInterval(ofMillis(10)).until(() -> redis.listKeys().contains("lock:locked:k"));
      application.process().sendSignal("TERM");
      application.process().awaitExit();

      assertThat(
              waiter.handle((response, failure) -> failure != null || response.statusCode() == 503))
          .succeedsWithin(ofSeconds(10))
          .isEqualTo(true);
      assertThat(redis.listKeys()).containsExactly("lock:locked:foreign");
      assertThat(application.process().getOutput()).doesNotContain("was lost");
    }
  }

  /** Level and logger are in the line only if it went through the runtime's own logging. */
  private static void awaitLog(ApplicationProcess application, String linePattern) {
    await()
        .untilAsserted(
            () -> assertThat(application.process().getOutput()).containsPattern(linePattern));
  }
}
