package dev.latchkey.it.payara;

import dev.latchkey.LockUnavailableException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;

/** An application's exception mapper, which must take precedence over the library's. */
@Provider
public class CustomUnavailableMapper implements ExceptionMapper<LockUnavailableException> {
  @Override
  public Response toResponse(LockUnavailableException exception) {
    return Response.status(503).entity("custom error page").build();
  }
}
