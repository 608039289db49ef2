package dev.latchkey.cdi;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockException;
import dev.latchkey.LockUnavailableException;
import jakarta.annotation.Priority;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.lang.System.Logger.Level;

/**
 * Maps a failed acquisition to an RFC 9457 problem document. Its text is constant, so that it
 * discloses no key or holder to the client. An application's mapper for the same exception takes
 * precedence.
 */
public abstract class ProblemMapper<E extends LockException> implements ExceptionMapper<E> {
  private static final int FALLBACK_PRIORITY = jakarta.ws.rs.Priorities.USER + 1_000;

  private final int status;
  private final String problemJson;

  ProblemMapper(int status, String type, String title) {
    this.status = status;
    // Serialized here, since the application may have no JSON provider.
    this.problemJson =
        "{\"type\":\"urn:latchkey:"
            + type
            + "\",\"title\":\""
            + title
            + "\",\"status\":"
            + status
            + "}";
  }

  @Override
  public Response toResponse(E exception) {
    System.getLogger(ProblemMapper.class.getName()).log(Level.DEBUG, exception::getMessage);
    return Response.status(status)
        .header("Retry-After", 1)
        .type("application/problem+json")
        .entity(problemJson)
        .build();
  }

  /** Maps {@link LockBusyException} to status 409. */
  @Provider
  @Priority(FALLBACK_PRIORITY)
  public static class Busy extends ProblemMapper<LockBusyException> {
    /** Called by the JAX-RS runtime. */
    public Busy() {
      super(409, "busy", "Another request is working on this. Try again shortly.");
    }
  }

  /** Maps {@link LockUnavailableException} to status 503. */
  @Provider
  @Priority(FALLBACK_PRIORITY)
  public static class Unavailable extends ProblemMapper<LockUnavailableException> {
    /** Called by the JAX-RS runtime. */
    public Unavailable() {
      super(503, "unavailable", "The service cannot take this request now. Try again shortly.");
    }
  }
}
