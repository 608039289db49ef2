package dev.latchkey.admin;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.latchkey.admin.ProblemException.Problem;
import dev.latchkey.internal.store.StoreException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.ResponseBuilder;

/** Builds responses. It serializes them itself, since the application may have no JSON provider. */
final class ResponseFactory {
  private static final Gson GSON = new GsonBuilder().serializeNulls().create();

  /** The implementation of one route. */
  interface RouteHandler {
    ResponseBuilder handleRequest() throws ProblemException, StoreException;
  }

  private ResponseFactory() {}

  /** Calls {@code handler}, and converts any exception to a problem document. */
  static Response createResponse(RouteHandler handler) {
    ResponseBuilder response;
    try {
      response = handler.handleRequest();
    } catch (ProblemException e) {
      response = createProblemResponse(e.toProblem());
    } catch (StoreException | RuntimeException e) {
      // StoreException.of logs an unexpected exception, and omits its message.
      response = createProblemResponse(ProblemException.of(StoreException.of(e)).toProblem());
    }
    return response
        .header("Cache-Control", "no-store")
        .header("X-Content-Type-Options", "nosniff")
        .build();
  }

  static ResponseBuilder createJsonResponse(int status, Object body) {
    return Response.status(status).type("application/json;charset=UTF-8").entity(GSON.toJson(body));
  }

  private static ResponseBuilder createProblemResponse(Problem problem) {
    // A null value omits the header.
    return createJsonResponse(problem.status(), problem)
        .type("application/problem+json;charset=UTF-8")
        .header("WWW-Authenticate", problem.status() == 401 ? "Bearer realm=\"locks\"" : null)
        .header("Retry-After", problem.status() == 503 ? "1" : null);
  }
}
