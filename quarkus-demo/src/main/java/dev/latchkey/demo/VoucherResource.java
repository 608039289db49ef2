package dev.latchkey.demo;

import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.util.List;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

/** The REST resource for vouchers and their orders. */
@Path("/vouchers")
public class VoucherResource {
  /** The request body of {@code POST /vouchers}. */
  public record NewVoucher(
      @Nullable Integer stock, @Nullable String beginsAt, @Nullable String endsAt) {}

  private final VoucherService voucherService;
  private final FlashSale flashSale;
  private final ExperimentalRoutes experimentalRoutes;

  VoucherResource(
      VoucherService voucherService, FlashSale flashSale, ExperimentalRoutes experimentalRoutes) {
    this.voucherService = voucherService;
    this.flashSale = flashSale;
    this.experimentalRoutes = experimentalRoutes;
  }

  @POST
  @Consumes(MediaType.APPLICATION_JSON)
  public Response createVoucher(@Nullable NewVoucher body) {
    NewVoucher newVoucher = RequestValidator.requirePresent("The body", body);
    Voucher voucher = new Voucher();
    voucher.stock = RequestValidator.requireAtLeast(0, "stock", newVoucher.stock());
    voucher.beginsAt = RequestValidator.parseInstant("beginsAt", newVoucher.beginsAt());
    voucher.endsAt = RequestValidator.parseInstant("endsAt", newVoucher.endsAt());
    if (!voucher.beginsAt.isBefore(voucher.endsAt)) {
      throw ProblemType.BAD_INPUT.createException("endsAt must be after beginsAt.");
    }
    return Response.created(URI.create("/vouchers/" + voucherService.createVoucher(voucher).id))
        .entity(voucher)
        .build();
  }

  @GET
  public List<Voucher> listVouchers() {
    return voucherService.listVouchers();
  }

  @GET
  @Path("{id}")
  public Voucher getVoucher(long id) {
    return voucherService.getVoucher(id);
  }

  @GET
  @Path("{id}/orders")
  public List<VoucherOrder> listOrders(long id) {
    return voucherService.listOrders(id);
  }

  @POST
  @Path("{id}/orders")
  @ResponseStatus(201)
  public VoucherOrder placeOrder(
      long id, @HeaderParam(RequestValidator.USER_ID_HEADER) List<String> userIdHeaders) {
    return flashSale.placeOrder(id, RequestValidator.parseUserId(userIdHeaders));
  }

  /** Places an order without the lock, for comparison. Requires {@code shop.controls=true}. */
  @POST
  @Path("{id}/unlocked-orders")
  @ResponseStatus(201)
  public VoucherOrder placeOrderUnlocked(
      long id, @HeaderParam(RequestValidator.USER_ID_HEADER) List<String> userIdHeaders) {
    experimentalRoutes.requireEnabled();
    return flashSale.placeOrderUnlocked(id, RequestValidator.parseUserId(userIdHeaders));
  }
}
