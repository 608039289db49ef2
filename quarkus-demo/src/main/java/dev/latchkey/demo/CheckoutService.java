package dev.latchkey.demo;

import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;

/** Rejects a duplicate submission of a cart by the same user. */
@ApplicationScoped
public class CheckoutService {
  private final ProductService productService;

  CheckoutService(ProductService productService) {
    this.productService = productService;
  }

  /**
   * This lock fails without waiting, and stays held for {@code holdAtLeast} after a successful
   * call. The product locks must wait, so they are on {@link ProductService#sellCart}: all
   * annotations on one method use the shortest {@code waitFor}.
   */
  @Locked(key = "checkout:{userId}:{cart.fingerprint}", holdAtLeast = "10s")
  public Purchase submitCart(String userId, Cart cart) {
    return productService.sellCart(userId, cart);
  }
}
