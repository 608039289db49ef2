package dev.latchkey.demo;

import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

/** The REST resource for cart checkouts. */
@Path("/checkouts")
public class CheckoutResource {
  /** One line item of a cart. */
  public record Item(@Nullable Long productId, @Nullable Integer quantity) {}

  /** The request body of {@code POST /checkouts}. */
  public record NewCheckout(@Nullable List<@Nullable Item> items) {}

  private static final int MAX_ITEMS = 100;

  private final CheckoutService checkoutService;

  CheckoutResource(CheckoutService checkoutService) {
    this.checkoutService = checkoutService;
  }

  @POST
  @Consumes(MediaType.APPLICATION_JSON)
  @ResponseStatus(201)
  public Purchase submitCart(
      @HeaderParam(RequestValidator.USER_ID_HEADER) List<String> userIdHeaders,
      @Nullable NewCheckout body) {
    List<@Nullable Item> items =
        RequestValidator.requirePresent(
            "items", RequestValidator.requirePresent("The body", body).items());
    if (items.isEmpty() || items.size() > MAX_ITEMS) {
      throw ProblemType.BAD_INPUT.createException(
          "items must have 1 to " + MAX_ITEMS + " entries.");
    }
    SortedMap<Long, Integer> quantities = new TreeMap<>();
    for (Item nullableItem : items) {
      Item item = RequestValidator.requirePresent("An item", nullableItem);
      quantities.merge(
          RequestValidator.requirePresent("productId", item.productId()),
          RequestValidator.requireAtLeast(1, "quantity", item.quantity()),
          CheckoutResource::addQuantities);
    }
    return checkoutService.submitCart(
        RequestValidator.parseUserId(userIdHeaders), new Cart(quantities));
  }

  private static int addQuantities(int first, int second) {
    if (first + second < 0) {
      throw ProblemType.BAD_INPUT.createException("A product's quantities add up to too many.");
    }
    return first + second;
  }
}
