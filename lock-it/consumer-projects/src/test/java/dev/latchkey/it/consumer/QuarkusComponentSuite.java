package dev.latchkey.it.consumer;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.fixtures.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a Quarkus application with every component type, first valid and then invalid. */
record QuarkusComponentSuite(SampleProject project) {
  private static final Path PORTABLE_SOURCES =
      Path.of("../tests/src/test/java/dev/latchkey/it/components");
  private static final Path QUARKUS_SOURCES = Path.of("src/test/resources/components");
  private static final List<String> EXTENSIONS =
      List.of(
          "rest",
          "undertow",
          "websockets-next",
          "messaging",
          "scheduler",
          "hibernate-orm-panache",
          "jdbc-h2");

  void verifyComponents() throws IOException, InterruptedException {
    project.createQuarkusProject(
        EXTENSIONS.stream()
            .map(
                "<dependency><groupId>io.quarkus</groupId><artifactId>quarkus-%s</artifactId></dependency>"
                    ::formatted)
            .collect(Collectors.joining()));
    project.appendToFile(
        "src/main/resources/application.properties",
        """

        lock.wait=1m
        quarkus.datasource.jdbc.url=jdbc:h2:mem:components
        quarkus.hibernate-orm.schema-management.strategy=drop-and-create
        """);
    verifyValidComponentsAreLocked();
    verifyInvalidComponentsAreRejected();
  }

  private void verifyValidComponentsAreLocked() throws IOException, InterruptedException {
    addSource(PORTABLE_SOURCES, "LockProbe");
    addSource(PORTABLE_SOURCES, "PortableComponents");
    addSource(PORTABLE_SOURCES, "PortableWebComponents");
    addSource(QUARKUS_SOURCES, "QuarkusComponents");
    project.runCommand("mvn package");

    try (ChildProcess application =
        project.startCommand("java -jar target/quarkus-app/quarkus-run.jar")) {
      application.awaitOutput("expected keys:");
      String keys =
          new ManualPage(application.getOutput()).findFirstGroup("expected keys: ([\\w ]+)\\.");
      List<String> expected =
          Stream.of(keys.split(" ")).map(key -> "probe " + key + ": locked").toList();
      await()
          .atMost(ofMinutes(1))
          .untilAsserted(() -> assertThat(application.getOutput()).contains(expected));
      assertThat(application.getOutput()).doesNotContain(": unlocked");
    }
  }

  private void verifyInvalidComponentsAreRejected() throws IOException, InterruptedException {
    // The portable source declares its expected errors as string literals.
    String source = addSource(PORTABLE_SOURCES, "InvalidComponents").replaceAll("\"\\s*\\+ \"", "");
    List<String> portableErrors =
        Pattern.compile("\"(@Locked on .*)\"")
            .matcher(source)
            .results()
            .map(match -> match.group(1))
            .toList();
    addSource(QUARKUS_SOURCES, "InvalidQuarkusComponents");
    project.runCommand("mvn package");

    assertThat(portableErrors).isNotEmpty();
    assertThat(
            project
                .runUntilStartupFails()
                .replaceAll("dev\\.latchkey\\.it\\.components\\.\\w+\\$", ""))
        .contains(portableErrors)
        .contains(
            "@Locked on Account.transferFunds: interception of a static method is not portable",
            "@Locked on PlainListener: the class is not a CDI bean",
            "@Locked on RemovedService: PrivateObserver.observeEvent creates an instance outside",
            "@Locked on PrivateObserver.observeEvent: Quarkus does not intercept a private"
                + " observer",
            "@Locked on Initializer.runTask: Initializer.setBeanManager calls it on this");
  }

  private String addSource(Path directory, String className) throws IOException {
    String source = Files.readString(directory.resolve(className + ".java"));
    project.appendToFile("src/main/java/dev/latchkey/it/components/" + className + ".java", source);
    return source;
  }
}
