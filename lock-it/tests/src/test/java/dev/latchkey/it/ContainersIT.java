package dev.latchkey.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.fixtures.RedisServer;
import io.restassured.RestAssured;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the scenarios on two Quarkus applications and two Payara versions that share one Redis. */
class ContainersIT {
  private static final String PASSWORD = "p@s:s,w%rd$$#/";
  private static final String ADMIN_TOKEN = "0123456789abcdef";

  @AutoClose private static final RedisServer REDIS = new RedisServer();

  @AutoClose
  private static final RedisServer PASSWORD_REDIS = new RedisServer("--requirepass", PASSWORD);

  private static final List<RedisServer> QUORUM_SERVERS =
      Stream.generate(RedisServer::new).limit(3).toList();
  private static final ApplicationGroup APPLICATIONS = new ApplicationGroup();

  @BeforeAll
  static void startApplications() {
    Map<String, String> environment =
        new HashMap<>(
            Map.of(
                // The scenarios' microprofile-config.properties gives "observer" this address too.
                "LOCK_REDIS_ADDRESS",
                REDIS.getAddress() + " ",
                "LOCK_MANAGERS_QUORUM_STORE",
                "redis",
                "LOCK_MANAGERS_QUORUM_REDIS_MODE",
                "Quorum ",
                "LOCK_MANAGERS_QUORUM_REDIS_ADDRESS",
                QUORUM_SERVERS.stream()
                    .map(RedisServer::getAddress)
                    .collect(Collectors.joining(", ", "", ",")),
                "LOCK_MANAGERS_EU_BILLING_REDIS_ADDRESS",
                "\"REDIS://:" + PASSWORD + "@localhost:" + PASSWORD_REDIS.getPort() + "/\"",
                "LOCK_MANAGERS_EU_BILLING_PREFIX",
                "environment:",
                "LOCK_MANAGERS_MY_SHOP_REDIS_PASSWORD",
                PASSWORD + "\r",
                "LOCK_ADMIN_TOKEN",
                ADMIN_TOKEN,
                // An application variable. Quarkus maps it to lock.state, which resembles
                // lock.store.
                "LOCK_STATE",
                "on"));
    environment.put("LOCK_MANAGERS_BLANK_PREFIX", "");
    environment.put("LOCK_MANAGERS_OVERRIDDEN_PREFIX", "environment:");
    environment.put("LOCK_REDIS_TRUST_EMPTY_STORE", "true");
    for (String manager :
        List.of("OBSERVER", "QUORUM", "EU_BILLING", "MY_SHOP", "BLANK", "OVERRIDDEN")) {
      environment.put("LOCK_MANAGERS_" + manager + "_REDIS_TRUST_EMPTY_STORE", "true");
    }
    for (ContainerType container : ContainerType.values()) {
      APPLICATIONS.launch(
          container,
          environment,
          "-Dlock.managers.eu-billing.prefix='system-property:'",
          "-Dlock.managers.myShop.redis.address=127.0.0.1:" + PASSWORD_REDIS.getPort(),
          "-Dlock.managers.blank.redis.address=" + REDIS.getAddress(),
          "-Dlock.managers.overridden.redis.address=" + REDIS.getAddress(),
          "-Dlock.managers.overridden.prefix=");
    }
    APPLICATIONS.awaitStartup();
  }

  @AfterAll
  static void stopApplications() {
    APPLICATIONS.close();
    QUORUM_SERVERS.forEach(RedisServer::close);
  }

  @Nested
  class Endpoints extends LockedEndpointSuite {
    Endpoints() {
      super(APPLICATIONS);
    }
  }

  @TestFactory
  Stream<DynamicTest> createScenarioTests() {
    return Stream.of(ContainerType.values())
        .flatMap(
            container ->
                listScenarios(container).stream()
                    .map(
                        name ->
                            DynamicTest.dynamicTest(
                                container + " " + name,
                                () -> assertScenarioPasses(container, name))));
  }

  private static void assertScenarioPasses(ContainerType container, String name) {
    assertThat(APPLICATIONS.get(container).sendRequest("POST", "scenarios/" + name).body())
        .as("%s %s", container, name)
        .isEqualTo("passed");
  }

  /** {@code QUARKUS_FULL} runs only the scenarios that {@code QUARKUS} cannot. */
  private static List<String> listScenarios(ContainerType container) {
    ApplicationProcess application = APPLICATIONS.get(container);
    List<String> names =
        new ArrayList<>(application.sendRequest("GET", "scenarios").body().lines().toList());
    assertThat(names).as(application.process()::getOutput).contains("slowCommitLosesNoUpdate");
    if (container == ContainerType.QUARKUS) {
      names.removeIf(name -> name.startsWith("interceptorOrder"));
    } else if (container == ContainerType.QUARKUS_FULL) {
      names.removeAll(listScenarios(ContainerType.QUARKUS));
    }
    return names;
  }

  @ParameterizedTest
  @EnumSource
  void managersAreConfiguredBySystemPropertiesAndEnvironment(ContainerType container) {
    ApplicationProcess application = APPLICATIONS.get(container);
    application.sendRequest("POST", "managers/euBilling/" + container);
    application.sendRequest("POST", "managers/my-shop/" + container);

    assertThat(PASSWORD_REDIS.listKeys())
        .contains("system-property:" + container, "lock:" + container);
  }

  /** Each runtime's MicroProfile Config treats an empty value as absent in a different way. */
  @ParameterizedTest
  @EnumSource
  void emptyPrefixExcludesUnprefixedRedissonLock(ContainerType container) {
    ApplicationProcess application = APPLICATIONS.get(container);
    for (String manager : List.of("blank", "overridden")) {
      String key = container + "-" + manager;
      String path = "managers/" + manager + "/" + key;
      // The hash that Redisson's RLock stores: a client and thread ID, and a hold count.
      REDIS.sendCommand("HSET", key, "client:1", 1);
      assertThat(application.sendRequest("POST", path + "?waitMillis=0").statusCode())
          .as(manager)
          .isEqualTo(409);
      REDIS.sendCommand("DEL", key);
      assertThat(application.sendRequest("POST", path).statusCode()).as(manager).isEqualTo(204);
      assertThat(REDIS.listKeys()).contains(key);
    }
  }

  @ParameterizedTest
  @CsvSource({"QUARKUS_FULL,/q/health/ready", "PAYARA,/health/ready", "PAYARA_6,/health/ready"})
  void readinessListsEveryManagerByConfiguredName(ContainerType container, String path) {
    HttpResponse<String> readiness = APPLICATIONS.get(container).sendRequest("GET", path);

    assertThat(readiness.statusCode()).as(readiness.body()).isEqualTo(200);
    assertThat(readiness.body())
        .contains("managers.eu-billing", "managers.myShop", "managers.observer", "managers.quorum");
  }

  @ParameterizedTest
  @EnumSource
  void adminResourceListsLocksOnlyWithToken(ContainerType container) {
    ApplicationProcess application = APPLICATIONS.get(container);
    application.sendRequest("POST", "held/listed");
    HttpResponse<String> anonymousResponse = application.sendRequest("GET", "/admin/locks");
    String authorizedBody =
        RestAssured.given()
            .baseUri("http://127.0.0.1")
            .port(application.port())
            .header("Authorization", "Bearer " + ADMIN_TOKEN)
            .get("/admin/locks")
            .asString();
    application.sendRequest("DELETE", "held/listed");

    assertThat(anonymousResponse.statusCode()).isEqualTo(401);
    assertThat(authorizedBody).contains("locked:listed");
  }

  @Test
  void warnsOnlyAboutProducerThatMayBypassLock() {
    for (ApplicationProcess application : APPLICATIONS.getAll()) {
      assertThat(application.process().getOutput().lines())
          .filteredOn(line -> line.contains("a producer in"))
          .singleElement()
          .asString()
          .contains("InterceptedBeans$AnnotatedSuperclass", "InterceptedBeans$AliasProducer");
    }
  }
}
