package dev.latchkey.demo;

import static dev.latchkey.demo.HttpTestSupport.assertProblem;
import static dev.latchkey.demo.HttpTestSupport.countCreatedResponses;
import static io.restassured.RestAssured.get;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;

import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.ValidatableResponse;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
@QuarkusTestResource(RedisTestResource.class)
class CheckoutTest {
  @Inject EntityManager entityManager;

  private static int createProduct(int stock) {
    return given()
        .contentType("application/json")
        .body(Map.of("name", "Tea", "stock", stock))
        .post("/products")
        .then()
        .statusCode(201)
        .extract()
        .path("id");
  }

  private static ValidatableResponse submitCart(String userId, Object body) {
    return given()
        .contentType("application/json")
        .header("X-User-Id", userId)
        .body(body)
        .post("/checkouts")
        .then();
  }

  private static ValidatableResponse buyOneOfEach(String userId, int... productIds) {
    return submitCart(
        userId,
        Map.of(
            "items",
            Arrays.stream(productIds)
                .mapToObj(id -> Map.of("productId", id, "quantity", 1))
                .toList()));
  }

  private static int getStock(int productId) {
    return get("/products/{id}", productId).path("stock");
  }

  @Test
  void sellsExactlyTheStockToConcurrentCartsWithOppositeKeyOrder() {
    int lowStockId = createProduct(30);
    int highStockId = createProduct(100);

    assertThat(
            countCreatedResponses(
                60,
                i ->
                    i % 2 == 0
                        ? buyOneOfEach("user" + i, lowStockId, highStockId)
                        : buyOneOfEach("user" + i, highStockId, lowStockId)))
        .isEqualTo(30);

    assertThat(List.of(getStock(lowStockId), getStock(highStockId))).containsExactly(0, 70);
  }

  @Test
  void rejectsDuplicateCartAndAcceptsDifferentCart() {
    int firstId = createProduct(10);
    int secondId = createProduct(10);

    assertThat(countCreatedResponses(8, i -> buyOneOfEach("u1", firstId, secondId))).isEqualTo(1);
    assertProblem(buyOneOfEach("u1", secondId, firstId), 409, "already-submitted");
    buyOneOfEach("u1", firstId, firstId)
        .statusCode(201)
        .body("items.'" + firstId + "'", equalTo(2));

    assertThat(List.of(getStock(firstId), getStock(secondId))).containsExactly(7, 9);
  }

  @Test
  void rollsBackRejectedCartAndAllowsRetry() {
    int inStockId = createProduct(1);
    int soldOutId = createProduct(0);

    assertProblem(buyOneOfEach("u1", inStockId, soldOutId), 409, "sold-out");
    assertProblem(buyOneOfEach("u1", inStockId, soldOutId), 409, "sold-out");
    assertProblem(buyOneOfEach("u1", inStockId, 987_654), 404, "not-found");

    assertThat(getStock(inStockId)).isEqualTo(1);
  }

  @Test
  void rejectsWriteWithStaleFencingToken() {
    int productId = createProduct(5);
    QuarkusTransaction.requiringNew()
        .run(() -> entityManager.find(Product.class, productId).lockToken = Long.MAX_VALUE);

    assertProblem(buyOneOfEach("u1", productId), 409, "contended");

    assertThat(getStock(productId)).isEqualTo(5);
  }

  @Test
  void readsStockAfterConcurrentCommitOfStaleHolder() {
    int productId = createProduct(1);

    CompletableFuture<ValidatableResponse> purchase =
        QuarkusTransaction.requiringNew()
            .call(
                () -> {
                  // Simulates a holder that sells the last item, and commits after its lease
                  // expired.
                  entityManager.find(Product.class, productId).stock = 0;
                  entityManager.flush();
                  CompletableFuture<ValidatableResponse> response =
                      CompletableFuture.supplyAsync(() -> buyOneOfEach("u1", productId));
                  waitUntilSessionIsBlocked();
                  return response;
                });

    assertProblem(purchase.join(), 409, "sold-out");
    assertThat(getStock(productId)).isZero();
  }

  private void waitUntilSessionIsBlocked() throws InterruptedException {
    Instant deadline = Instant.now().plusSeconds(20);
    String query = "select 1 from information_schema.sessions where blocker_id is not null";
    while (entityManager.createNativeQuery(query).getResultList().isEmpty()) {
      assertThat(Instant.now()).as("time while no session waits for a row lock").isBefore(deadline);
      Thread.sleep(10);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{\"items\":[]}",
        "{\"items\":[null]}",
        "{\"items\":[{\"quantity\":1}]}",
        "{\"items\":[{\"productId\":1,\"quantity\":0}]}",
        "{\"items\":[{\"productId\":1,\"quantity\":2147483647},{\"productId\":1,\"quantity\":1}]}"
      })
  void rejectsInvalidCart(String body) {
    assertProblem(submitCart("u1", body), 400, "bad-input");
  }
}
