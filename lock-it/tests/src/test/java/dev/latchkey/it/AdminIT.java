package dev.latchkey.it;

import static dev.latchkey.it.AdminNodes.ADMIN_TOKEN;
import static dev.latchkey.it.AdminNodes.REDIS_PASSWORD;
import static dev.latchkey.it.AdminNodes.SECURED_CONTAINERS;
import static dev.latchkey.it.AdminNodes.WAIT_TIMEOUT;
import static dev.latchkey.it.AdminNodes.sendRequest;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.matchesPattern;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.nullValue;
import static org.hamcrest.Matchers.startsWith;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import io.restassured.response.Response;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** The admin resource and readiness, on three different runtimes that share one Redis. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AdminIT {

  @AutoClose private static AdminNodes nodes;

  @BeforeAll
  static void startNodes() {
    nodes = new AdminNodes();
    nodes.awaitHealthy();
  }

  @Nested
  class Authorization extends AdminAuthorizationSuite {
    Authorization() {
      super(nodes);
    }
  }

  @ParameterizedTest
  @FieldSource("dev.latchkey.it.AdminNodes#ALL_CONTAINERS")
  void badRequestNamesInvalidParameter(ContainerType container) {
    Map.of(
            "GET ?limit=0",
            "limit",
            "GET ?limit=1001",
            "limit",
            "GET ?limit=ten",
            "limit",
            "GET ?cursor=x",
            "cursor",
            "GET ?prefix=" + "x".repeat(1_025),
            "prefix",
            "GET /stats?manager=nobody",
            "manager",
            "GET /lock",
            "key",
            "DELETE /lock?key=k",
            "token",
            "DELETE /lock?key=k&token=" + ADMIN_TOKEN,
            "token",
            "DELETE /lock?key=k&token=1&now=soon",
            "now")
        .forEach(
            (route, parameterName) ->
                sendRequest(nodes.createTokenRequest(container), route)
                    .then()
                    .statusCode(400)
                    .body("detail", startsWith(parameterName + " "))
                    .body(not(containsString(ADMIN_TOKEN))));
  }

  @ParameterizedTest
  @CsvSource({"QUARKUS,PAYARA,false,202", "PAYARA,QUARKUS_FULL,true,204"})
  void remoteRevocationNotifiesHolderAndRollsBack(
      ContainerType holder, ContainerType operator, boolean now, int expectedStatus) {
    String keySuffix = "<b>\"é鍵 *+&;%\r\nFORGED";
    String key = "revocable:" + keySuffix;
    var holderResponse =
        nodes
            .getApplication(holder)
            .sendRequestAsync("POST", "revocation?key=" + URLEncoder.encode(keySuffix, UTF_8));
    await()
        .atMost(ofSeconds(30))
        .untilAsserted(
            () ->
                nodes
                    .createTokenRequest(operator)
                    .queryParam("prefix", key)
                    .get()
                    .then()
                    .body("locks.key", contains(key))
                    .body("next", nullValue())
                    .rootPath("locks[0].holders[0]")
                    .body(
                        "node",
                        equalTo(nodes.createTokenRequest(holder).get("/health").path("node")))
                    .body(
                        "method",
                        equalTo(
                            "dev.latchkey.it.RevocationResource$BlockedHolder.incrementAndWait"))
                    .body("token", matchesPattern("\\d+"))
                    .body("responding", equalTo(true)));
    String token =
        nodes
            .createTokenRequest(operator)
            .queryParam("key", key)
            .get("/lock")
            .path("holders[0].token");
    Supplier<Response> revocation =
        () ->
            nodes
                .createTokenRequest(operator)
                .queryParams("key", key, "token", token, "now", now)
                .delete("/lock");

    revocation.get().then().statusCode(expectedStatus);

    assertThat(holderResponse.join().body())
        .startsWith("counter 0")
        .contains("revoked by \"the admin token\"");
    await().until(() -> nodes.getRedis().listKeys().isEmpty());
    revocation.get().then().statusCode(409);
    await()
        .untilAsserted(
            () ->
                nodes
                    .createTokenRequest(holder)
                    .get("/stats")
                    .then()
                    .body("templates.find { it.template == 'revocable:{key}' }.lost", equalTo(1)));
    for (ContainerType container : List.of(holder, operator)) {
      nodes.getApplication(container).process().awaitOutput("\\u000aFORGED");
      assertThat(nodes.getApplication(container).process().getOutput())
          .doesNotContain("\nFORGED", ADMIN_TOKEN, REDIS_PASSWORD);
    }
  }

  @ParameterizedTest
  @FieldSource("dev.latchkey.it.AdminNodes#ALL_CONTAINERS")
  void healthIsReportedPerManager(ContainerType container) {
    nodes
        .createTokenRequest(container)
        .get("/health")
        .then()
        .body("topology", equalTo("single"))
        .body("managers", hasItem("quorum"))
        .body("servers.address", contains(nodes.getRedis().getAddress()))
        .body(not(containsString(REDIS_PASSWORD)));
    nodes
        .createTokenRequest(container)
        .get("/health?manager=Quorum")
        .then()
        .body("topology", equalTo("memory"));
  }

  @Test
  @Order(Integer.MAX_VALUE - 1)
  void readinessStaysUpThroughShortRedisRestart() {
    assertAllNodesReady();

    nodes.getRedis().kill();
    assertAllNodesStayReady(ofSeconds(3));
    nodes.getRedis().restartEmpty();

    // Covers the reconnect, the recovery, and the time at which the outage would reach lock.wait.
    assertAllNodesStayReady(WAIT_TIMEOUT);
    nodes.awaitHealthy();
  }

  private static void assertAllNodesReady() {
    SECURED_CONTAINERS.forEach(
        container -> nodes.probeHealth(container, "ready").then().statusCode(200));
  }

  /** Fails at the first probe that is not UP, unlike Awaitility's {@code during}, which retries. */
  private static void assertAllNodesStayReady(Duration duration) {
    long deadlineNanos = System.nanoTime() + duration.toNanos();
    await()
        .pollInSameThread()
        .atMost(duration.plusMinutes(1))
        .until(
            () -> {
              assertAllNodesReady();
              return System.nanoTime() - deadlineNanos >= 0;
            });
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void outageReturns503PromptlyAndFailsReadinessAfterWaitTimeoutButNotLiveness() {
    SECURED_CONTAINERS.forEach(
        container ->
            nodes
                .probeHealth(container, "ready")
                .then()
                .statusCode(200)
                .body(
                    "checks.find { it.name == 'latchkey' }.data",
                    equalTo(Map.of("lock", "UP", "lock.managers.quorum", "UP"))));

    nodes.getRedis().suspend();

    assertAllNodesStayReady(WAIT_TIMEOUT.dividedBy(2));
    for (ContainerType container : SECURED_CONTAINERS) {
      await()
          .atMost(WAIT_TIMEOUT.multipliedBy(2))
          .untilAsserted(
              () ->
                  assertTimeout(ofSeconds(10), () -> nodes.probeHealth(container, "ready"))
                      .then()
                      .statusCode(503)
                      .body("checks.find { it.name == 'latchkey' }.data.lock", equalTo("DOWN")));
      nodes.probeHealth(container, "live").then().statusCode(200);
      nodes
          .createTokenRequest(container)
          .get("/health")
          .then()
          .statusCode(503)
          .body("reason", containsString(nodes.getRedis().getAddress()));
      assertTimeout(ofSeconds(10), () -> nodes.createTokenRequest(container).get())
          .then()
          .statusCode(503)
          .header("Retry-After", "1");
    }
    nodes.getRedis().resume();
    nodes.awaitHealthy();
    assertAllNodesReady();
  }
}
