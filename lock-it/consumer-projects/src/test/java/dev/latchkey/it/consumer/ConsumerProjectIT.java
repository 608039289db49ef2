package dev.latchkey.it.consumer;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.fixtures.ChildProcess;
import dev.latchkey.fixtures.PayaraLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the manual in environments that have no Latchkey artifact installed. */
class ConsumerProjectIT {
  private static final String REST_DEPENDENCY =
      "<dependency><groupId>io.quarkus</groupId><artifactId>quarkus-rest</artifactId></dependency>";
  private static final String JUNIT_DEPENDENCY =
      "<dependency><groupId>io.quarkus</groupId><artifactId>quarkus-junit</artifactId>"
          + "<scope>test</scope></dependency>";
  private static final String WARNING_PATTERN = "\\[(WARNING|ERROR)]|(WARN|ERROR) +\\[";

  /** Excludes unrelated warnings, such as those about blocked threads on a slow machine. */
  private static final String LATCHKEY_WARNING_PATTERN =
      "(" + WARNING_PATTERN + ").*(?i:latchkey|redisson|\\block\\.)";

  @TempDir static Path homeDirectories;

  @AutoClose
  static final ExecutorService BUILD_EXECUTOR = Executors.newVirtualThreadPerTaskExecutor();

  private static ManualPage gettingStarted;
  private static Future<IsolatedEnvironment> installed;
  private static Future<MavenRepository> published;

  @BeforeAll
  static void startInstallAndPublishBuilds() throws IOException {
    gettingStarted = ManualPage.read("docs/getting-started.md");
    installed = BUILD_EXECUTOR.submit(ConsumerProjectIT::installArtifacts);
    published = BUILD_EXECUTOR.submit(ConsumerProjectIT::publishArtifacts);
  }

  private static IsolatedEnvironment installArtifacts() throws Exception {
    IsolatedEnvironment environment = new IsolatedEnvironment(homeDirectories.resolve("installer"));
    environment.cloneLatchkey();
    environment.runCommand("latchkey", ManualPage.read("README.md").findCommand("mvn install"));
    return environment;
  }

  private static String quoteForShell(List<String> arguments) {
    return "'" + String.join("' '", arguments) + "'";
  }

  private static MavenRepository publishArtifacts() throws Exception {
    Path repository = homeDirectories.resolve("team-repository");
    IsolatedEnvironment environment = new IsolatedEnvironment(homeDirectories.resolve("publisher"));
    environment.cloneLatchkey();
    String deployCommand = ManualPage.read("docs/development.md").findCommand("mvn deploy");
    environment.runCommand(
        "latchkey", deployCommand.replaceFirst("::\\S+", "::" + repository.toUri()));
    return new MavenRepository(repository);
  }

  @Test
  void publishesBothLibrariesWithSourcesJavadocAndModuleNames() throws Exception {
    MavenRepository repository = published.get();

    assertThat(repository.listArtifacts())
        .containsOnlyKeys(
            "lock-api.pom",
            "lock-api.jar",
            "lock-api-sources.jar",
            "lock-api-javadoc.jar",
            "lock-cdi.pom",
            "lock-cdi.jar",
            "lock-cdi-sources.jar",
            "lock-cdi-javadoc.jar");
    assertThat(repository.readJarEntry("lock-api-sources.jar", "dev/latchkey/Locked.java"))
        .contains("@interface Locked");
    assertThat(repository.readJarEntry("lock-api-javadoc.jar", "dev/latchkey/Locked.html"))
        .contains("waitFor");
    assertThat(
            repository.readJarEntry(
                "lock-cdi-javadoc.jar", "dev/latchkey/redis/RedisLockManager.html"))
        .contains("lock.redis.address");
    assertThat(repository.readJarEntry("lock-api.jar", "META-INF/MANIFEST.MF").lines())
        .contains("Automatic-Module-Name: dev.latchkey");
    assertThat(repository.readJarEntry("lock-cdi.jar", "META-INF/MANIFEST.MF").lines())
        .contains("Automatic-Module-Name: dev.latchkey.cdi");
    assertThat(Files.readString(repository.listArtifacts().get("lock-cdi.pom")))
        .doesNotContain("<parent>", "<scope>test</scope>", "lock-it");
  }

  @Test
  void buildIsReproducibleAcrossDirectories() throws Exception {
    var installedArtifacts =
        new MavenRepository(installed.get().getLocalRepository()).listArtifacts();
    var publishedArtifacts = published.get().listArtifacts();

    assertThat(installedArtifacts)
        .containsOnlyKeys("lock-api.pom", "lock-api.jar", "lock-cdi.pom", "lock-cdi.jar")
        .allSatisfy(
            (name, file) -> assertThat(file).hasSameBinaryContentAs(publishedArtifacts.get(name)));
  }

  @Test
  void newQuarkusApplicationPassesItsTestAndLocks() throws Exception {
    ManualPage quarkusSection = gettingStarted.getSection("On Quarkus");
    ManualPage testingPage = ManualPage.read("docs/testing.md");
    try (SampleProject project = new SampleProject(installed.get(), "quarkus")) {
      project.createQuarkusProject(REST_DEPENDENCY + JUNIT_DEPENDENCY);
      project.addClasses("src/main/java", gettingStarted.getSection("Lock a method"));
      project.addClasses("src/test/java", testingPage);
      project.appendToFile(
          "src/main/resources/application.properties", testingPage.getCodeBlock("properties"));

      assertThat(project.runCommand(quarkusSection.findCommand("mvn package")))
          .containsPattern("Tests run: [1-9]")
          .doesNotContainPattern(LATCHKEY_WARNING_PATTERN);
      assertThat(project.getRedis().readInfoField("cmdstat_evalsha"))
          .as("scripts run by its test")
          .isZero();

      try (ChildProcess server = project.startCommand(quarkusSection.findCommand("java"))) {
        server.awaitOutput("Listening on");
        project.assertOrdersAreLocked();
        assertThat(server.getOutput()).doesNotContainPattern(LATCHKEY_WARNING_PATTERN);
      }
    }
  }

  @Test
  void newWarResolvesPublishedJarsAndLocks() throws Exception {
    ManualPage payaraSection = gettingStarted.getSection("On Payara");
    try (SampleProject project =
        new SampleProject(new IsolatedEnvironment(homeDirectories.resolve("consumer")), "war")) {
      project.createWarProject(published.get());
      project.addClasses("src/main/java", gettingStarted);

      project.runCommand(payaraSection.findCommand("mvn package"));
      project.runCommand(payaraSection.findCommand("mvn dependency:copy"));
      // Maven must resolve the published jar, not one in the developer's local repository.
      String version = ManualPage.read("README.md").findFirstGroup("<version>(.*)</version>");
      assertThat(
              project
                  .getDirectory()
                  .resolve("target/shop/WEB-INF/lib/lock-cdi-" + version + ".jar"))
          .hasSameBinaryContentAs(published.get().listArtifacts().get("lock-cdi.jar"));

      PayaraLauncher launcher =
          new PayaraLauncher(
              Files.createTempDirectory(homeDirectories, "payara"), project.getPort());
      String command =
          String.join(
              " ",
              "java",
              quoteForShell(launcher.getJvmOptions()),
              payaraSection.findCommand("java").substring("java ".length()),
              quoteForShell(launcher.getListenerOptions()));
      try (ChildProcess server = project.startCommand(command)) {
        server.awaitOutput(PayaraLauncher.READY_MESSAGE);
        project.assertOrdersAreLocked();
      }
    }
  }

  @Test
  void quarkusWithCdiAloneBuildsAndLocksWithoutAWarning() throws Exception {
    try (SampleProject project = new SampleProject(installed.get(), "bare")) {
      project.createQuarkusProject("");
      project.appendToFile(
          "src/main/java/org/acme/Main.java",
          Files.readString(Path.of("src/test/resources/CdiOnlyMain.java")));

      assertThat(project.runCommand("mvn package")).doesNotContainPattern(WARNING_PATTERN);
      assertThat(project.runCommand("java -jar target/quarkus-app/quarkus-run.jar nightly"))
          .containsPattern("token \\d{19}")
          .doesNotContainPattern(WARNING_PATTERN);
      assertThat(project.getRedis().readInfoField("cmdstat_evalsha")).isPositive();
      assertThat(project.getRedis().listKeys()).isEmpty();
    }
  }

  @Test
  void quarkusLocksOrRejectsEveryComponentType() throws Exception {
    try (SampleProject project = new SampleProject(installed.get(), "components")) {
      new QuarkusComponentSuite(project).verifyComponents();
    }
  }

  @Test
  void quarkusBuildsWithTheApiAloneButDoesNotStart() throws Exception {
    try (SampleProject project = new SampleProject(installed.get(), "api")) {
      project.createQuarkusProject(REST_DEPENDENCY);
      project.addClasses("src/main/java", gettingStarted.getSection("Lock a method"));
      Path pom = project.getDirectory().resolve("pom.xml");
      Files.writeString(pom, Files.readString(pom).replace("lock-cdi", "lock-api"));
      project.runCommand("mvn package");

      assertThat(project.runUntilStartupFails())
          .contains("Add the dependency dev.latchkey:lock-cdi");
    }
  }

  @Test
  void devModeTrustsEmptyStoreAndLiveReloadLeaksNoThreadOrConnection() throws Exception {
    try (SampleProject project = new SampleProject(installed.get(), "dev")) {
      project.createQuarkusProject(REST_DEPENDENCY);
      project.addClasses("src/main/java", gettingStarted.getSection("Lock a method"));
      // If dev mode did not trust the empty store, its first recovery would outlast this test.
      project.appendToFile(
          "src/main/resources/application.properties", "lock.redis.restart-grace=1h\n");
      project.getRedis().sendCommand("SET", "lock:order:alice", "foreign-owner");

      try (QuarkusDevMode devMode = new QuarkusDevMode(project)) {
        devMode.awaitStartup();
        for (int reload = 1; reload <= 4; reload++) {
          devMode.reloadWithResponse("Version " + reload);
          assertThat(project.postOrder("alice").join().statusCode()).isEqualTo(409);
        }

        // An engine is collected only once Netty's finalizers have run.
        await()
            .atMost(ofMinutes(1))
            .untilAsserted(
                () -> {
                  assertThat(devMode.listInstanceCounts("dev.latchkey.internal.engine.LockEngine"))
                      .containsExactly("1");
                  // Without Latchkey too, Quarkus keeps the first version and the previous one.
                  // One more copy is in the build's class loader, for the bytecode analysis.
                  assertThat(devMode.listClassLoaders("org.acme.Orders")).hasSizeBetween(1, 4);
                  assertThat(devMode.listThreadPools())
                      .contains("latchkey-timer")
                      .doesNotHaveDuplicates();
                  // One connection for commands, one for pub/sub, and one for this INFO query.
                  assertThat(project.getRedis().readInfoField("connected_clients")).isEqualTo(3);
                });
        assertThat(devMode.getOutput()).doesNotContainPattern(LATCHKEY_WARNING_PATTERN);
      }
    }
  }
}
