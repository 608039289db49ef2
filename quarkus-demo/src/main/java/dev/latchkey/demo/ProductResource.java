package dev.latchkey.demo;

import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The REST resource for products. */
@Path("/products")
public class ProductResource {
  /** The request body of {@code POST /products}. */
  public record NewProduct(@Nullable String name, @Nullable Integer stock) {}

  private final ProductService productService;

  ProductResource(ProductService productService) {
    this.productService = productService;
  }

  @POST
  @Consumes(MediaType.APPLICATION_JSON)
  public Response createProduct(@Nullable NewProduct body) {
    NewProduct newProduct = RequestValidator.requirePresent("The body", body);
    Product product = new Product();
    product.name = RequestValidator.requireText("name", newProduct.name());
    product.stock = RequestValidator.requireAtLeast(0, "stock", newProduct.stock());
    return Response.created(URI.create("/products/" + productService.createProduct(product).id))
        .entity(product)
        .build();
  }

  @GET
  public List<Product> listProducts() {
    return productService.listProducts();
  }

  @GET
  @Path("{id}")
  public Product getProduct(long id) {
    return productService.getProduct(id);
  }
}
