package dev.latchkey.demo;

import static dev.latchkey.demo.HttpTestSupport.assertProblem;
import static io.restassured.RestAssured.given;
import static org.hamcrest.Matchers.containsString;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import io.restassured.response.ValidatableResponse;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
@QuarkusTestResource(RedisTestResource.class)
@TestProfile(TourResourceTest.ExperimentalRoutesProfile.class)
class TourResourceTest {
  public static class ExperimentalRoutesProfile implements QuarkusTestProfile {
    @Override
    public Map<String, String> getConfigOverrides() {
      return Map.of("shop.controls", "true");
    }
  }

  private static ValidatableResponse holdLock(String keysJson) {
    return given()
        .contentType("application/json")
        .body("{\"actor\":\"a\",\"kind\":\"FAIR\",\"millis\":1,\"keys\":" + keysJson + "}")
        .post("/tour")
        .then();
  }

  @Test
  void acceptsValidKeys() {
    holdLock("[\"a\",\"b\"]").statusCode(204);
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "[]", "[null]", "[\" \"]"})
  void rejectsInvalidKeys(String keysJson) {
    assertProblem(holdLock(keysJson).body("detail", containsString("keys")), 400, "bad-input");
  }
}
