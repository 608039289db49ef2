package dev.latchkey.it;

import static java.time.Duration.ofMinutes;

import dev.latchkey.fixtures.ChildProcess;
import dev.latchkey.fixtures.PayaraLauncher;
import dev.latchkey.fixtures.PortAllocator;
import dev.latchkey.fixtures.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The scenario application, running in a child JVM. */
record ApplicationProcess(ChildProcess process, int port) implements AutoCloseable {
  static final String SCENARIOS_WAR = "../payara-app/target/scenarios.war";
  static final List<String> FAST_STARTUP_JVM_OPTIONS =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private static final HttpClient HTTP_CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Returns the default environment, plus {@code overrides} as alternating names and values. */
  static Map<String, String> createEnvironment(RedisServer redis, String... overrides) {
    Map<String, String> environment =
        new HashMap<>(
            Map.of(
                "LOCK_REDIS_ADDRESS",
                redis.getAddress() + " ",
                "LOCK_MANAGERS_OBSERVER_REDIS_ADDRESS",
                redis.getAddress(),
                "LOCK_REDIS_TRUST_EMPTY_STORE",
                "true",
                "LOCK_MANAGERS_OBSERVER_REDIS_TRUST_EMPTY_STORE",
                "true",
                "LOCK_MANAGERS_QUORUM_STORE",
                "memory",
                "LOCK_MAX_HOLD",
                "5m"));
    for (int i = 0; i < overrides.length; i += 2) {
      environment.put(overrides[i], overrides[i + 1]);
    }
    return environment;
  }

  /** Starts the application, and waits until it accepts requests. */
  static ApplicationProcess start(
      ContainerType container, Map<String, String> environment, String... jvmOptions) {
    ApplicationProcess application = launch(container, environment, jvmOptions);
    application.process.awaitOutput(container.getReadyMessage());
    return application;
  }

  /** Starts the application without waiting for it. */
  static ApplicationProcess launch(
      ContainerType container, Map<String, String> environment, String... jvmOptions) {
    int port = PortAllocator.findFreePort();
    List<String> arguments = new ArrayList<>(FAST_STARTUP_JVM_OPTIONS);
    arguments.addAll(List.of(jvmOptions));
    if (container.isQuarkus()) {
      arguments.addAll(List.of("-Dquarkus.http.port=" + port, "-jar", container.getJar()));
    } else {
      arguments.addAll(
          new PayaraLauncher(createTempDirectory(), port)
              .buildJavaArguments(container.getJar(), SCENARIOS_WAR));
    }
    return new ApplicationProcess(ChildProcess.startJava(arguments, environment), port);
  }

  static Path createTempDirectory() {
    try {
      return Files.createTempDirectory(Path.of("target").toAbsolutePath(), "payara");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Sends a request. A relative {@code path} is resolved against {@code /it/}, and {@code headers}
   * alternates names and values.
   */
  CompletableFuture<HttpResponse<String>> sendRequestAsync(
      String method, String path, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://127.0.0.1:" + port + (path.startsWith("/") ? "" : "/it/") + path))
            .timeout(ofMinutes(5))
            .method(method, HttpRequest.BodyPublishers.noBody());
    if (headers.length > 0) {
      request.headers(headers);
    }
    return HTTP_CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<String> sendRequest(String method, String path, String... headers) {
    return sendRequestAsync(method, path, headers).join();
  }

  @Override
  public void close() {
    process.close();
  }
}
