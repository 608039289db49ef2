package dev.latchkey.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;

import io.restassured.response.ValidatableResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

final class HttpTestSupport {
  private HttpTestSupport() {}

  static void assertProblem(ValidatableResponse response, int expectedStatus, String expectedType) {
    response
        .statusCode(expectedStatus)
        .contentType("application/problem+json")
        .body("type", equalTo("urn:shop:" + expectedType), "status", equalTo(expectedStatus));
  }

  /** Sends {@code requestCount} requests concurrently, and counts the 201 responses. */
  static long countCreatedResponses(
      int requestCount, IntFunction<ValidatableResponse> sendRequest) {
    try (ExecutorService executor = Executors.newFixedThreadPool(16)) {
      List<Integer> statusCodes =
          IntStream.range(0, requestCount)
              .mapToObj(
                  i ->
                      CompletableFuture.supplyAsync(
                          () -> sendRequest.apply(i).extract().statusCode(), executor))
              .toList()
              .stream()
              .map(CompletableFuture::join)
              .toList();
      assertThat(statusCodes).isSubsetOf(201, 409);
      return statusCodes.stream().filter(status -> status == 201).count();
    }
  }
}
