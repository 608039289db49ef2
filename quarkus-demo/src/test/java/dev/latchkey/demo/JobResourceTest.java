package dev.latchkey.demo;

import static dev.latchkey.demo.HttpTestSupport.assertProblem;
import static io.restassured.RestAssured.given;
import static org.hamcrest.Matchers.containsString;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.ValidatableResponse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@QuarkusTest
@QuarkusTestResource(RedisTestResource.class)
class JobResourceTest {
  private static ValidatableResponse runJob(Object kind, String name, int durationMillis) {
    return given()
        .contentType("application/json")
        .body(
            "{\"kind\":\"%s\",\"name\":\"%s\",\"millis\":%d}".formatted(kind, name, durationMillis))
        .post("/jobs")
        .then();
  }

  @ParameterizedTest
  @EnumSource
  void completesJobOfEachKind(JobResource.Kind kind) {
    runJob(kind, "test", 1).statusCode(204);
  }

  @ParameterizedTest
  @CsvSource({"NAP,a,1,kind", "REPORT,' ',1,name", "REPORT,a,-1,millis", "REPORT,a,600001,millis"})
  void rejectsInvalidJobAndNamesField(
      String kind, String name, int durationMillis, String invalidField) {
    assertProblem(
        runJob(kind, name, durationMillis).body("detail", containsString(invalidField)),
        400,
        "bad-input");
  }
}
