package dev.latchkey.it;

import static io.restassured.RestAssured.given;
import static java.time.Duration.ofMinutes;
import static org.awaitility.Awaitility.await;

import dev.latchkey.fixtures.RedisServer;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Three runtimes with the admin resource enabled, their Redis, and requests to that resource. */
final class AdminNodes implements AutoCloseable {
  static final String ADMIN_TOKEN = "0123456789abcdef-admin";
  static final String REDIS_PASSWORD = "redis-secret";

  /** The nodes' {@code lock.wait}, which is also the outage that their readiness tolerates. */
  static final Duration WAIT_TIMEOUT = Duration.ofSeconds(10);

  static final List<ContainerType> ALL_CONTAINERS =
      List.of(ContainerType.QUARKUS, ContainerType.QUARKUS_FULL, ContainerType.PAYARA);

  /** The runtimes that authenticate users. */
  static final List<ContainerType> SECURED_CONTAINERS =
      List.of(ContainerType.QUARKUS_FULL, ContainerType.PAYARA);

  /** The expected status of each route for an authorized caller. */
  static final Map<String, Integer> STATUS_BY_ROUTE =
      Map.of(
          "GET ",
          200,
          "GET /lock?key=absent",
          404,
          "DELETE /lock?key=absent&token=1",
          409,
          "GET /health",
          200,
          "GET /stats",
          200);

  private final RedisServer redis = new RedisServer("--requirepass", REDIS_PASSWORD);
  private final ApplicationGroup applications = new ApplicationGroup();

  AdminNodes() {
    Map<String, String> environment =
        ApplicationProcess.createEnvironment(
            redis,
            "LOCK_REDIS_PASSWORD",
            REDIS_PASSWORD,
            "LOCK_MANAGERS_OBSERVER_REDIS_PASSWORD",
            REDIS_PASSWORD,
            "LOCK_MANAGERS_OBSERVER_HEALTH_ENABLED",
            "false",
            "LOCK_ADMIN_TOKEN",
            ADMIN_TOKEN,
            "LOCK_ADMIN_ROLE",
            "operators",
            "LOCK_WAIT",
            WAIT_TIMEOUT.toSeconds() + "s",
            "IT_USERS",
            "true",
            // The most permissive CORS configuration.
            "QUARKUS_HTTP_CORS_ENABLED",
            "true",
            "QUARKUS_HTTP_CORS_ORIGINS",
            "/.*/");
    ALL_CONTAINERS.forEach(container -> applications.launch(container, environment));
  }

  /** Waits until every node has started and is connected to Redis. */
  void awaitHealthy() {
    applications.awaitStartup();
    for (ContainerType container : ALL_CONTAINERS) {
      await()
          .atMost(ofMinutes(1))
          .until(() -> createTokenRequest(container).get("/health").statusCode() == 200);
    }
  }

  RedisServer getRedis() {
    return redis;
  }

  ApplicationProcess getApplication(ContainerType container) {
    return applications.get(container);
  }

  RequestSpecification createAnonymousRequest(ContainerType container) {
    return createRequest(applications.get(container));
  }

  RequestSpecification createTokenRequest(ContainerType container) {
    return createAnonymousRequest(container).header("Authorization", "Bearer " + ADMIN_TOKEN);
  }

  RequestSpecification createBasicAuthRequest(ContainerType container, String user) {
    return createAnonymousRequest(container).auth().preemptive().basic(user, user + "-password");
  }

  /** Calls the MicroProfile Health endpoint {@code probe}: "ready" or "live". */
  Response probeHealth(ContainerType container, String probe) {
    return createAnonymousRequest(container)
        .basePath(container.isQuarkus() ? "/q/health" : "/health")
        .get(probe);
  }

  @Override
  public void close() {
    applications.close();
    redis.close();
  }

  /** Sends {@code request} to {@code route}, an HTTP method and a path separated by a space. */
  static Response sendRequest(RequestSpecification request, String route) {
    String[] methodAndPath = route.split(" ", 2);
    return request.request(methodAndPath[0], methodAndPath[1]);
  }

  /** Asserts a 404 on every route of an application that has neither an admin token nor a role. */
  static void assertAdminResourceDisabled(ApplicationProcess application) {
    Stream.concat(STATUS_BY_ROUTE.keySet().stream(), Stream.of("GET /ui"))
        .forEach(
            route ->
                sendRequest(
                        createRequest(application).header("Authorization", "Bearer " + ADMIN_TOKEN),
                        route)
                    .then()
                    .statusCode(404));
  }

  private static RequestSpecification createRequest(ApplicationProcess application) {
    return given().baseUri("http://127.0.0.1").port(application.port()).basePath("/admin/locks");
  }
}
