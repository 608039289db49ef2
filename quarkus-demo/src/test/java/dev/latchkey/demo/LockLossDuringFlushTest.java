package dev.latchkey.demo;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.concurrent.atomic.AtomicBoolean;
import org.hibernate.Session;
import org.hibernate.SessionEventListener;
import org.junit.jupiter.api.Test;

/**
 * The pre-commit lock check must run after Hibernate's flush. Quarkus determines the order of those
 * two synchronizations.
 */
@QuarkusTest
@QuarkusTestResource(RedisTestResource.class)
class LockLossDuringFlushTest {
  private final AtomicBoolean flushed = new AtomicBoolean();

  @Inject LockManager lockManager;
  @Inject ProductService productService;
  @Inject Session session;

  @Test
  void rollsBackWhenLockIsLostDuringFlush() {
    Product product = new Product();
    product.name = "lamp";
    product.stock = 5;
    long productId = productService.createProduct(product).id;
    // Warms up Hibernate, so that the lease does not expire before the flush begins.
    QuarkusTransaction.requiringNew().run(() -> productService.getProduct(productId).stock--);
    LockRequest fixedLeaseRequest = LockRequest.of("flush").lease(ofSeconds(1)).renew(false);

    assertThatThrownBy(
            () ->
                lockManager.run(
                    fixedLeaseRequest,
                    handle ->
                        QuarkusTransaction.requiringNew()
                            .run(() -> decrementStockAndBlockFlush(productId, handle))))
        .isInstanceOf(LockLostException.class);

    assertThat(flushed).isTrue();
    assertThat(
            QuarkusTransaction.requiringNew()
                .call(() -> productService.getProduct(productId).stock))
        .isEqualTo(4);
  }

  private void decrementStockAndBlockFlush(long productId, LockHandle handle) {
    productService.getProduct(productId).stock--;
    session.addEventListeners(
        new SessionEventListener() {
          @Override
          public void flushEnd(int entityCount, int collectionCount) {
            assertThat(handle.whenLost()).succeedsWithin(ofSeconds(10));
            flushed.set(true);
          }
        });
  }
}
