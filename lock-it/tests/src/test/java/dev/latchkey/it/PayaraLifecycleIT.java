package dev.latchkey.it;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.it.components.FinalMethodBean;
import dev.latchkey.it.components.InvalidComponents;
import dev.latchkey.it.components.InvalidPayaraComponents;
import dev.latchkey.it.components.LockProbe;
import dev.latchkey.it.components.MessageAdapter;
import dev.latchkey.it.components.PayaraComponents;
import dev.latchkey.it.components.PortableComponents;
import dev.latchkey.it.components.PortableWebComponents;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The example WAR, deployed and undeployed on a server that keeps running. */
@ParameterizedClass
@CsvSource({"PAYARA,5", "PAYARA_6,2"})
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PayaraLifecycleIT {
  private static final String REPORT_PATH = "/reports/may?seconds=";
  private static PayaraServer server;

  @AutoClose private final RedisServer redis = new RedisServer();
  private final String redisProperties =
      "lock.redis.address=" + redis.getAddress() + "\nlock.redis.trust-empty-store=true\n";
  private final int redeployments;

  PayaraLifecycleIT(ContainerType unused, int redeployments) {
    this.redeployments = redeployments;
  }

  @BeforeParameterizedClassInvocation
  static void startServer(ContainerType container) throws IOException {
    server = new PayaraServer(container);
    // Payara's lazily started threads retain the first application's class loader.
    server.deploy(new WarArchive("").removeEntries(".*/lib/.*|.*/Reports.class"));
    server.getApplication().sendRequest("GET", "/reports");
    server.undeploy();
  }

  @AfterParameterizedClassInvocation
  static void stopServer() {
    server.close();
  }

  @AfterEach
  void undeployAndAssertNoLeaks() {
    server.undeploy();
    await().untilAsserted(() -> assertThat(server.listApplicationThreads()).isEqualTo("[]"));
    await().untilAsserted(() -> assertThat(redis.readInfoField("connected_clients")).isOne());
  }

  @Test
  void redeploymentLeaksNoClassLoader() throws IOException {
    WarArchive war = new WarArchive(redisProperties);
    server.resetClassLoaderTracking();
    for (int i = 0; i < redeployments; i++) {
      server.deploy(war);
      assertThat(server.getApplication().sendRequest("POST", REPORT_PATH + 0).body())
          .as(server::getDeploymentLog)
          .startsWith("Built may");
      assertThat(server.listApplicationThreads().split(",")).hasSizeBetween(2, 8);
      undeployAndAssertNoLeaks();
      assertThat(server.getDeploymentLog()).doesNotContain("SEVERE", "Exception");
    }

    await()
        .atMost(ofSeconds(30))
        .untilAsserted(
            () ->
                assertThat(server.describeRetainedClassLoaders())
                    .isEqualTo("0 of " + redeployments));
  }

  @Test
  void invalidAnnotationsFailDeployment() throws IOException {
    server.deploy(new WarArchive(redisProperties, InvalidLockedBean.class));

    assertThat(server.getApplication().sendRequest("POST", REPORT_PATH + 0).statusCode())
        .isEqualTo(404);
    assertThat(server.getDeploymentLog())
        .contains(
            "@Locked on dev.latchkey.it.InvalidLockedBean.lockMisspelledParameter,"
                + " key: {usrId} names no parameter",
            "@Locked on dev.latchkey.it.InvalidLockedBean.runAsyncWithTimeout,"
                + " return type: after its @Timeout");
  }

  @Test
  void locksEverySupportedComponentType() throws IOException {
    server.deployAdapter(MessageAdapter.class);
    server.deploy(
        new WarArchive(
                redisProperties + "lock.wait=1m\n",
                LockProbe.class,
                PortableComponents.class,
                PortableWebComponents.class,
                PayaraComponents.class)
            .addResource("META-INF/persistence.xml", PayaraComponents.PERSISTENCE_XML)
            .addResource("META-INF/batch-jobs/probe.xml", PayaraComponents.JOB_XML));

    assertThat(server.getApplication().sendRequest("GET", "/components").statusCode())
        .as(server::getDeploymentLog)
        .isEqualTo(200);

    String[] expected =
        Stream.of(PortableComponents.KEYS, PayaraComponents.KEYS)
            .flatMap(List::stream)
            .map(key -> "probe " + key + ": locked")
            .toArray(String[]::new);
    await()
        .atMost(ofSeconds(60))
        .untilAsserted(() -> assertThat(server.getDeploymentLog()).contains(expected));
    assertThat(server.getDeploymentLog()).doesNotContain(": unlocked");
  }

  @Test
  void rejectsEveryComponentThatWouldRunUnlocked() throws IOException {
    WarArchive war =
        new WarArchive(redisProperties, InvalidComponents.class, InvalidPayaraComponents.class);
    String beanLog = deployExpectingFailure(war);
    // Classes that are not beans are validated once the beans have passed.
    String componentLog =
        deployExpectingFailure(war.removeEntries(".*\\$(Service|Orders|SessionBean)\\.class"));

    assertThat(
            (beanLog + componentLog).replaceAll("dev\\.latchkey\\.it\\.components\\.\\w+\\$", ""))
        .contains(InvalidComponents.ERRORS)
        .contains(InvalidPayaraComponents.ERRORS);
  }

  @Test
  void rejectsAFinalLockedMethod() throws IOException {
    assertThat(deployExpectingFailure(new WarArchive(redisProperties, FinalMethodBean.class)))
        .containsPattern("WELD-.*FinalMethodBean");
  }

  private static String deployExpectingFailure(WarArchive war) {
    server.deploy(war);
    assertThat(server.getDeploymentLog()).doesNotContain("was successfully deployed");
    return server.getDeploymentLog();
  }

  @Test
  void rejectsTheApiWithoutItsImplementation() throws IOException {
    server.deploy(
        new WarArchive(redisProperties, InvalidLockedBean.class)
            .removeEntries(".*/lib/(?!lock-api).*|.*/Reports.class"));

    assertThat(server.getDeploymentLog())
        .contains("Add the dependency dev.latchkey:lock-cdi")
        .doesNotContain("was successfully deployed");
  }

  @ParameterizedTest
  @ValueSource(classes = {FailingStartupBean.class, FailingStartupServlet.class})
  // Runs last: after these failures, Payara responds with 500 to a path that is not deployed.
  @Order(Integer.MAX_VALUE)
  void failedStartupLeaksNoThreadOrConnection(Class<?> failingClass) throws IOException {
    server.deploy(new WarArchive(redisProperties, failingClass));

    assertThat(server.getDeploymentLog()).contains("The migration failed.");
    undeployAndAssertNoLeaks();
  }

  @Test
  void deploymentReportsAllConfigurationErrors() throws IOException {
    server.deploy(new WarArchive(InvalidConfiguration.PROPERTIES));

    assertThat(server.getApplication().sendRequest("POST", REPORT_PATH + 0).statusCode())
        .isEqualTo(404);
    InvalidConfiguration.assertAllErrorsReported(server.getDeploymentLog());
  }

  @Test
  void deploysWithUnresponsiveRedisRecoversAndAwaitsHolderAtUndeploy() throws IOException {
    redis.suspend();
    server.deploy(new WarArchive(redisProperties + "lock.redis.timeout=1h\n"));
    assertThat(server.getDeploymentLog()).contains("was successfully deployed");

    redis.resume();
    await()
        .atMost(ofSeconds(60))
        .until(
            () -> server.getApplication().sendRequest("GET", "/health/ready").statusCode() == 200);

    var holder = server.getApplication().sendRequestAsync("POST", REPORT_PATH + 2);
    await().pollInterval(ofMillis(10)).until(() -> redis.listKeys().contains("lock:report:may"));
    server.undeploy();
    assertThat(redis.listKeys()).doesNotContain("lock:report:may");
    assertThat(server.getDeploymentLog()).doesNotContain("was lost");
    assertThat(holder).succeedsWithin(ofSeconds(30));
  }
}
