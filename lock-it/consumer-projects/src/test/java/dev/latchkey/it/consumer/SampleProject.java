package dev.latchkey.it.consumer;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.fixtures.ChildProcess;
import dev.latchkey.fixtures.PortAllocator;
import dev.latchkey.fixtures.RedisServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A new Maven project built from the manual's text, with its own Redis. */
final class SampleProject implements AutoCloseable {
  private static final String TRUST_EMPTY_STORE = "lock.redis.trust-empty-store=true\n";
  private static final HttpClient HTTP_CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final RedisServer redis = new RedisServer();
  private final int port = PortAllocator.findFreePort();
  private final Path directory;
  private final IsolatedEnvironment environment;
  private final String name;

  SampleProject(IsolatedEnvironment environment, String name) throws IOException {
    this.environment = environment;
    this.name = name;
    this.directory = Files.createDirectories(environment.home().resolve(name));
  }

  RedisServer getRedis() {
    return redis;
  }

  int getPort() {
    return port;
  }

  Path getDirectory() {
    return directory;
  }

  void createQuarkusProject(String extraDependencies) throws IOException {
    writePom("quarkus", "@quarkus@", System.getProperty("quarkus.version"), extraDependencies);
    // Dev mode and test mode trust an empty store by default.
    writeConfiguration("On Quarkus", "%prod." + TRUST_EMPTY_STORE);
  }

  void createWarProject(MavenRepository repository) throws IOException {
    writePom("war", "@repository@", repository.root().toUri().toString(), "");
    writeConfiguration("On Payara", TRUST_EMPTY_STORE);
  }

  /** Writes the complete classes of {@code page} to {@code sourceDirectory}. */
  void addClasses(String sourceDirectory, ManualPage page) throws IOException {
    assertThat(page.listCompleteClasses()).isNotEmpty();
    for (String code : page.listCompleteClasses()) {
      appendToFile(
          sourceDirectory
              + "/org/acme/"
              + new ManualPage(code).findFirstGroup("class (\\w+)")
              + ".java",
          code);
    }
  }

  void appendToFile(String path, String text) throws IOException {
    Path file = directory.resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  String runCommand(String command) throws IOException, InterruptedException {
    return environment.runCommand(name, command);
  }

  ChildProcess startCommand(String command) throws IOException {
    return environment.startCommand(name, command, Map.of("QUARKUS_HTTP_PORT", "" + port));
  }

  /** Starts the packaged Quarkus application, which must exit with an error; returns its output. */
  String runUntilStartupFails() throws IOException, InterruptedException {
    try (ChildProcess application = startCommand("java -jar target/quarkus-app/quarkus-run.jar")) {
      assertThat(application.awaitExit()).as(application::getOutput).isNotZero();
      return application.getOutput();
    }
  }

  CompletableFuture<HttpResponse<String>> postOrder(String userAndQuery) {
    return HTTP_CLIENT.sendAsync(
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/orders/" + userAndQuery))
            .timeout(ofMinutes(5))
            .POST(HttpRequest.BodyPublishers.noBody())
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  /** Follows the manual's "Try it" section. The first order is still running on return. */
  void assertOrdersAreLocked() {
    // With a zero wait, a call may fail until the Redis connection is established.
    await().atMost(ofMinutes(2)).until(() -> postOrder("bob").join().statusCode() == 200);
    var unused = postOrder("alice?seconds=300");
    await().atMost(ofMinutes(2)).until(() -> redis.listKeys().contains("lock:order:alice"));

    assertThat(postOrder("alice").join().statusCode()).isEqualTo(409);
    assertThat(postOrder("bob").join().body()).isEqualTo("Ordered for bob");
    assertThat(redis.listKeys()).containsExactly("lock:order:alice");
  }

  @Override
  public void close() {
    redis.close();
  }

  private void writePom(
      String templateName, String placeholder, String value, String extraDependencies)
      throws IOException {
    appendToFile(
        "pom.xml",
        Files.readString(Path.of("src/test/resources", templateName + "-pom.xml"))
            .replace(placeholder, value)
            .replace(
                "@dependencies@",
                ManualPage.read("README.md").getCodeBlock("xml") + extraDependencies));
  }

  private void writeConfiguration(String runtime, String extraProperties) throws IOException {
    ManualPage section = ManualPage.read("docs/getting-started.md").getSection(runtime);
    String property = section.getCodeBlock("properties");
    assertThat(property)
        .isEqualTo(ManualPage.read("README.md").getCodeBlock("properties"))
        .hasLineCount(1)
        .contains("localhost:6379");
    appendToFile(
        section.findFirstGroup("`(src/main/resources/.*?)`"),
        property.replace("localhost:6379", "127.0.0.1:" + redis.getPort()) + extraProperties);
  }
}
