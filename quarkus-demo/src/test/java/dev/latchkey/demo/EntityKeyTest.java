package dev.latchkey.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.latchkey.LockContext;
import dev.latchkey.Locked;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.List;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;

/** Keys from Hibernate proxies of an entity that Quarkus has enhanced. */
@QuarkusTest
@QuarkusTestResource(RedisTestResource.class)
class EntityKeyTest {
  @ApplicationScoped
  static class LockedMethods {
    @Inject LockContext context;

    @Locked(key = "product:{product.id}")
    long lockById(Product product, String expectedKey) {
      return context.current().token(expectedKey);
    }

    @Locked(key = "product:{product}")
    void lockByEntity(Object product) {
      throw new AssertionError("The method ran.");
    }
  }

  @Inject LockedMethods methods;
  @Inject ProductService productService;
  @Inject Session session;

  private Product createDetachedProxy() {
    Product product = new Product();
    product.name = "lamp";
    long id = productService.createProduct(product).id;
    return QuarkusTransaction.requiringNew().call(() -> session.getReference(Product.class, id));
  }

  @Test
  void readsThePublicIdFieldOfAnUninitializedProxy() {
    Product proxy = createDetachedProxy();
    Object id = session.getSessionFactory().getPersistenceUnitUtil().getIdentifier(proxy);

    assertThat(methods.lockById(proxy, "product:" + id)).isPositive();
    assertThat(Hibernate.isInitialized(proxy)).isFalse();
  }

  @Test
  void rejectsAnEntityAndItsProxy() {
    for (Product product : List.of(new Product(), createDetachedProxy())) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> methods.lockByEntity(product))
          .withMessageContainingAll("is the entity", "{product.id}");
    }
  }
}
