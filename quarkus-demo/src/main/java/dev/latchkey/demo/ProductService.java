package dev.latchkey.demo;

import dev.latchkey.LockContext;
import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;

/** Stores products and updates their stock. */
@ApplicationScoped
public class ProductService {
  private final EntityManager entityManager;
  private final LockContext lockContext;

  ProductService(EntityManager entityManager, LockContext lockContext) {
    this.entityManager = entityManager;
    this.lockContext = lockContext;
  }

  @Transactional
  public Product createProduct(Product product) {
    entityManager.persist(product);
    return product;
  }

  public List<Product> listProducts() {
    return entityManager.createQuery("from Product order by id", Product.class).getResultList();
  }

  public Product getProduct(long id) {
    Product product = entityManager.find(Product.class, id);
    if (product == null) {
      throw ProblemType.NOT_FOUND.createException("There is no product " + id + ".");
    }
    return product;
  }

  /** Sells the whole cart in one transaction, holding one lock per product. */
  @Locked(key = "product:{cart.productIds}")
  @Transactional
  public Purchase sellCart(String userId, Cart cart) {
    cart.quantities().forEach(this::decrementStock);
    Purchase purchase = new Purchase();
    purchase.userId = userId;
    purchase.placedAt = Instant.now().truncatedTo(ChronoUnit.MICROS);
    purchase.items = new HashMap<>(cart.quantities());
    entityManager.persist(purchase);
    return purchase;
  }

  private void decrementStock(long id, int quantity) {
    // The fencing token is written before the stock is read. A holder that was paused past its
    // lease has then either committed already, or fails this update.
    int updatedRowCount =
        entityManager
            .createQuery("update Product set lockToken = ?1 where id = ?2 and lockToken <= ?1")
            .setParameter(1, lockContext.current().token("product:" + id))
            .setParameter(2, id)
            .executeUpdate();
    Product product = getProduct(id);
    if (updatedRowCount == 0) {
      throw ProblemType.CONTENDED.createException(
          "Product " + id + " changed meanwhile. Nothing was bought.");
    }
    if (product.stock < quantity) {
      throw ProblemType.SOLD_OUT.createException(
          "Only " + product.stock + " of product " + id + " are left.");
    }
    product.stock -= quantity;
  }
}
