package dev.latchkey.it;

import static dev.latchkey.it.AdminNodes.ADMIN_TOKEN;
import static dev.latchkey.it.AdminNodes.STATUS_BY_ROUTE;
import static dev.latchkey.it.AdminNodes.sendRequest;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.startsWith;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Tests of the admin resource's access control, run on the nodes of {@link AdminIT}. */
abstract class AdminAuthorizationSuite {
  private final AdminNodes nodes;

  AdminAuthorizationSuite(AdminNodes nodes) {
    this.nodes = nodes;
  }

  @ParameterizedTest
  @FieldSource("dev.latchkey.it.AdminNodes#ALL_CONTAINERS")
  void everyRouteRequiresTokenInAuthorizationHeader(ContainerType container) {
    STATUS_BY_ROUTE.forEach(
        (route, expectedStatus) -> {
          sendRequest(nodes.createAnonymousRequest(container), route)
              .then()
              .statusCode(401)
              .contentType(startsWith("application/problem+json"))
              .header("WWW-Authenticate", startsWith("Bearer"))
              .body("type", equalTo("urn:latchkey:unauthorized"));
          for (String invalidHeader :
              List.of(
                  "Bearer ",
                  "Bearer " + ADMIN_TOKEN + "x",
                  "Bearer " + ADMIN_TOKEN.substring(1),
                  ADMIN_TOKEN)) {
            sendRequest(
                    nodes.createAnonymousRequest(container).header("Authorization", invalidHeader),
                    route)
                .then()
                .statusCode(401);
          }
          sendRequest(
                  nodes.createAnonymousRequest(container).queryParam("access_token", ADMIN_TOKEN),
                  route)
              .then()
              .statusCode(401);
          sendRequest(
                  nodes
                      .createAnonymousRequest(container)
                      .auth()
                      .preemptive()
                      .basic("operator", "wrong"),
                  route)
              .then()
              .statusCode(401);
          sendRequest(
                  nodes
                      .createAnonymousRequest(container)
                      .header("Authorization", "bearer  " + ADMIN_TOKEN),
                  route)
              .then()
              .statusCode(expectedStatus)
              .header("Cache-Control", "no-store");
        });
  }

  @ParameterizedTest
  @FieldSource("dev.latchkey.it.AdminNodes#SECURED_CONTAINERS")
  void everyRouteAllowsOnlyConfiguredRole(ContainerType container) {
    STATUS_BY_ROUTE.forEach(
        (route, expectedStatus) -> {
          sendRequest(nodes.createBasicAuthRequest(container, "operator"), route)
              .then()
              .statusCode(expectedStatus);
          sendRequest(nodes.createBasicAuthRequest(container, "customer"), route)
              .then()
              .statusCode(403);
        });
  }

  @Test
  void roleIsRejectedWithoutSecurityExtension() {
    STATUS_BY_ROUTE
        .keySet()
        .forEach(
            route ->
                sendRequest(nodes.createBasicAuthRequest(ContainerType.QUARKUS, "operator"), route)
                    .then()
                    .statusCode(401));
  }

  @ParameterizedTest
  @FieldSource("dev.latchkey.it.AdminNodes#SECURED_CONTAINERS")
  void crossOriginRequestWithUserCredentialsIsForbidden(ContainerType container) {
    ApplicationProcess application = nodes.getApplication(container);
    String revocation =
        "DELETE /lock?key=locked:csrf&token=" + application.sendRequest("POST", "held/csrf").body();

    for (String route : List.of(revocation, "GET ")) {
      for (String fetchSite : List.of("cross-site", "same-site")) {
        sendRequest(
                nodes
                    .createBasicAuthRequest(container, "operator")
                    .header("Sec-Fetch-Site", fetchSite),
                route)
            .then()
            .statusCode(403);
      }
      for (String origin : List.of("http://127.0.0.1:1", "null")) {
        sendRequest(
                nodes.createBasicAuthRequest(container, "operator").header("Origin", origin), route)
            .then()
            .statusCode(403);
      }
    }
    assertThat(application.sendRequest("POST", "locked/csrf").statusCode()).isEqualTo(409);

    sendRequest(
            nodes
                .createBasicAuthRequest(container, "operator")
                .header("Origin", "http://127.0.0.1:" + application.port()),
            revocation)
        .then()
        .statusCode(202);
    application.process().awaitOutput("\"operator\" has revoked lock \"locked:csrf\"");
    await().until(() -> application.sendRequest("POST", "locked/csrf").statusCode() == 200);
  }

  @ParameterizedTest
  @FieldSource("dev.latchkey.it.AdminNodes#ALL_CONTAINERS")
  void staticPageRequiresNoCredentials(ContainerType container) {
    nodes
        .createAnonymousRequest(container)
        .get("/ui")
        .then()
        .statusCode(200)
        .contentType(startsWith("text/html"))
        .header("Content-Security-Policy", containsString("frame-ancestors 'none'"))
        .body(not(containsString(ADMIN_TOKEN)));
  }
}
