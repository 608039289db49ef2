package dev.latchkey.demo;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.path.json.JsonPath;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
@QuarkusTestResource(RedisTestResource.class)
class OpenApiTest {
  @Test
  void documentsAdminAndShopRoutes() {
    JsonPath document = given().accept("application/json").get("/q/openapi").jsonPath();

    assertThat(document.getMap("paths"))
        .containsKeys(
            "/vouchers",
            "/admin/locks",
            "/admin/locks/lock",
            "/admin/locks/health",
            "/admin/locks/stats",
            "/admin/locks/ui");
    assertThat(document.getList("paths.'/admin/locks'.get.parameters.name"))
        .containsExactlyInAnyOrder("manager", "prefix", "limit", "cursor");
    assertThat(document.getList("paths.'/admin/locks/lock'.delete.parameters.name"))
        .containsExactlyInAnyOrder("manager", "key", "token", "now");
    assertThat(document.getMap("paths.'/admin/locks/lock'.delete.responses"))
        .containsKeys("202", "204", "401", "409")
        .doesNotContainKey("200");
    assertThat(document.getMap("components.schemas.LockState.properties"))
        .containsKeys("key", "holders", "waiters");
  }

  /** The schemas come from the records that the resource serializes, so this pins its JSON too. */
  @ParameterizedTest
  @CsvSource({
    "Listing, locks next",
    "LockState, key mode permits holderCount holders waiterCount waiters",
    "Holder, node method since ageMillis expiresInMillis token state responding",
    "Waiter, node method mode fair count since ageMillis",
    "HealthReport, status reason manager managers node topology latencyMillis servers",
    "ServerReport, address status reason latencyMillis replicas acknowledgements pool checksOff",
    "Pool, open max",
    "Stats, manager node uptimeMillis templates",
    "TemplateStats, template grants busy unavailable lost held waiting waitMillis holdMillis",
    "Times, count total p50 p95 p99 max"
  })
  void adminSchemaKeepsItsNameAndProperties(String schemaName, String propertyNames) {
    JsonPath document = given().accept("application/json").get("/q/openapi").jsonPath();

    assertThat(document.getMap("components.schemas." + schemaName + ".properties"))
        .containsOnlyKeys((Object[]) propertyNames.split(" "));
  }
}
