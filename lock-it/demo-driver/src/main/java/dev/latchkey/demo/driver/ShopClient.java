package dev.latchkey.demo.driver;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** The HTTP client for one node of the shop. */
class ShopClient {
  private static final ObjectMapper JSON_MAPPER = new ObjectMapper();
  private static final HttpClient HTTP_CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(90);

  record Response(int status, String body) {
    JsonNode parseJson() {
      try {
        return JSON_MAPPER.readTree(body);
      } catch (JsonProcessingException e) {
        throw new IllegalStateException("The response body is not JSON: " + this, e);
      }
    }

    /** Returns the {@code type} of a problem details body, or the status if it has none. */
    String getProblemType() {
      return parseJson().path("type").asText("status " + status);
    }

    JsonNode requireStatus(int expectedStatus) {
      if (status != expectedStatus) {
        throw new IllegalStateException(
            "Expected HTTP status " + expectedStatus + ", but received " + this);
      }
      return parseJson();
    }
  }

  private final String name;
  private final String url;

  ShopClient(int nodeNumber, int port) {
    this.name = "node " + nodeNumber;
    this.url = "http://127.0.0.1:" + port;
  }

  String getName() {
    return name;
  }

  String getUrl() {
    return url;
  }

  long createVoucher(int stock) {
    Instant now = Instant.now();
    return postJson(
            "/vouchers",
            "admin",
            Map.of(
                "stock",
                stock,
                "beginsAt",
                now.minusSeconds(60).toString(),
                "endsAt",
                now.plus(Duration.ofDays(30)).toString()))
        .requireStatus(201)
        .get("id")
        .asLong();
  }

  long createProduct(String productName, int stock) {
    return postJson("/products", "admin", Map.of("name", productName, "stock", stock))
        .requireStatus(201)
        .get("id")
        .asLong();
  }

  /** Blocks until the job has ended. */
  Response runJob(String kind, String jobName, int durationMillis) {
    return sendRequest(
        createPostRequest("/jobs", Map.of("kind", kind, "name", jobName, "millis", durationMillis))
            .timeout(REQUEST_TIMEOUT.plusMillis(durationMillis)));
  }

  JsonNode getJson(String path) {
    return sendRequest(createRequest(path)).requireStatus(200);
  }

  Response postJson(String path, String userId, Object body) {
    return sendRequest(createPostRequest(path, body).header("X-User-Id", userId));
  }

  private HttpRequest.Builder createPostRequest(String path, Object body) {
    return createRequest(path)
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(JSON_MAPPER.valueToTree(body).toString()));
  }

  private HttpRequest.Builder createRequest(String path) {
    return HttpRequest.newBuilder(URI.create(url + path)).timeout(REQUEST_TIMEOUT);
  }

  private Response sendRequest(HttpRequest.Builder request) {
    try {
      HttpResponse<String> response =
          HTTP_CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return new Response(response.statusCode(), response.body());
    } catch (IOException | InterruptedException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new IllegalStateException(name + " did not respond: " + e, e);
    }
  }
}
