package dev.latchkey.it.startup;

import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;

/** One locked endpoint. */
@Path("orders")
@ApplicationScoped
public class OrderResource {
  @POST
  @Path("{user}")
  @Locked(key = "order:{user}")
  public String placeOrder(@PathParam("user") String user) {
    return "placed";
  }
}
