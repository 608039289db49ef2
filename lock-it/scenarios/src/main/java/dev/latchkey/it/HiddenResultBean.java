package dev.latchkey.it;

import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.core.Response;
import java.util.function.Supplier;

/** Locked methods whose declared types do not tell whether the result is lazy. */
@ApplicationScoped
public class HiddenResultBean {
  @Locked(key = "{0}")
  public Object returnObject(String key, Object result) {
    return result;
  }

  @Locked(key = "{0}")
  public Response returnResponse(String key, Object entity) {
    return Response.ok(entity).build();
  }

  @Locked(key = "{0}")
  @Transactional
  public Object returnInTransaction(String key, Supplier<Object> work) {
    return work.get();
  }
}
