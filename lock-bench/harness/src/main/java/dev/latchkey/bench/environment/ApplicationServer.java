package dev.latchkey.bench.environment;

import dev.latchkey.fixtures.ChildProcess;
import dev.latchkey.fixtures.PayaraLauncher;
import dev.latchkey.fixtures.PortAllocator;
import dev.latchkey.fixtures.RedisServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;

/** A packaged application that listens on loopback, with its own Redis server. */
public final class ApplicationServer implements AutoCloseable {
  private final RedisServer redis = new RedisServer();
  private final String adminToken = UUID.randomUUID().toString();
  private final HttpClient httpClient =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int port = PortAllocator.findFreePort();
  private final ChildProcess process;

  private ApplicationServer(IntFunction<List<String>> argumentsForPort, String readyMessage) {
    process =
        ChildProcess.startJava(
            argumentsForPort.apply(port),
            Map.of(
                "LOCK_REDIS_ADDRESS",
                redis.getAddress(),
                "LOCK_REDIS_TRUST_EMPTY_STORE",
                "true",
                "LOCK_ADMIN_TOKEN",
                adminToken));
    try {
      process.awaitOutput(readyMessage);
    } catch (IllegalStateException e) {
      close();
      throw e;
    }
  }

  /** Starts the benchmark application on Payara Micro. */
  public static ApplicationServer startPayara(RunConfig config) throws IOException {
    String serverJar = requireArtifact("lock-bench/payara/target/dependency/payara-micro.jar");
    String war = requireArtifact("lock-bench/payara/target/bench.war");
    Path tempDirectory = Files.createTempDirectory("payara");
    return new ApplicationServer(
        port ->
            config.buildJvmArguments(
                new PayaraLauncher(tempDirectory, port)
                    .buildJavaArguments(serverJar, war)
                    .toArray(String[]::new)),
        PayaraLauncher.READY_MESSAGE);
  }

  /** Starts the benchmark application on Quarkus. */
  public static ApplicationServer startQuarkus(RunConfig config) throws IOException {
    return startQuarkus(config, "lock-bench/quarkus");
  }

  static ApplicationServer startQuarkus(RunConfig config, String moduleDirectory)
      throws IOException {
    String jar = requireArtifact(moduleDirectory + "/target/quarkus-app/quarkus-run.jar");
    Path dataDirectory = Files.createTempDirectory("shop");
    return new ApplicationServer(
        port ->
            config.buildJvmArguments(
                "-Dquarkus.http.port=" + port,
                "-Dshop.data-directory=" + dataDirectory,
                "-Dshop.controls=true",
                "-jar",
                jar),
        "Listening on");
  }

  String getRedisAddress() {
    return redis.getAddress();
  }

  HttpRequest.Builder createRequest(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .timeout(Duration.ofMinutes(5));
  }

  HttpRequest.Builder createAdminRequest(String path) {
    return createRequest(path).header("Authorization", "Bearer " + adminToken);
  }

  /** Returns the response body, and throws if the status is not {@code expectedStatus}. */
  String sendRequest(HttpRequest.Builder request, int expectedStatus)
      throws IOException, InterruptedException {
    HttpResponse<String> response =
        httpClient.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != expectedStatus) {
      throw new IllegalStateException(
          "Expected status %d, but got %s: %s\n%s"
              .formatted(expectedStatus, response, response.body(), process.getOutput()));
    }
    return response.body();
  }

  @Override
  public void close() {
    httpClient.shutdownNow();
    process.close();
    redis.close();
  }

  private static String requireArtifact(String path) {
    if (!Files.exists(Path.of(path))) {
      throw new IllegalStateException(path + " does not exist. Run again without --no-build.");
    }
    return path;
  }
}
