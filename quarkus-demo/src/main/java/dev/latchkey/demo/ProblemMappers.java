package dev.latchkey.demo;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import dev.latchkey.LockBusyException;
import dev.latchkey.LockLostException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/**
 * Maps exceptions to problem details. {@code LockUnavailableException} keeps Latchkey's default 503
 * response.
 */
class ProblemMappers {
  @ServerExceptionMapper
  Response mapProblem(ProblemType.ProblemException e) {
    return e.problemType.createResponseBuilder(String.valueOf(e.getMessage())).build();
  }

  /** Replaces Latchkey's generic 409 response with a problem type chosen by the key prefix. */
  @ServerExceptionMapper
  Response mapLockBusy(LockBusyException e) {
    return switch (e.key().substring(0, e.key().indexOf(':'))) {
      case "order" ->
          ProblemType.IN_PROGRESS
              .createResponseBuilder("Look again in a moment.")
              .header("Retry-After", 1)
              .build();
      case "checkout" ->
          ProblemType.ALREADY_SUBMITTED
              .createResponseBuilder("To buy it a second time, wait ten seconds.")
              .build();
      case "product" ->
          ProblemType.CONTENDED
              .createResponseBuilder("Nothing was bought. Try again.")
              .header("Retry-After", 1)
              .build();
      default ->
          ProblemType.OCCUPIED.createResponseBuilder("Try again.").header("Retry-After", 1).build();
    };
  }

  @ServerExceptionMapper
  Response mapLockLost(LockLostException e) {
    return ProblemType.STOPPED.createResponseBuilder("The work was not completed.").build();
  }

  @ServerExceptionMapper
  Response mapMismatchedInput(MismatchedInputException e) {
    return createInvalidJsonResponse(e);
  }

  @ServerExceptionMapper
  Response mapWebApplicationException(WebApplicationException e) {
    if (e.getCause() instanceof JsonProcessingException jsonException) {
      return createInvalidJsonResponse(jsonException);
    }
    Response.StatusType status = e.getResponse().getStatusInfo();
    String detail =
        status.getStatusCode() == 415
            ? "Send JSON, with Content-Type: application/json."
            : "Check the method and the path.";
    return ProblemType.createResponseBuilder(
            new ProblemType.ProblemDetails(
                "about:blank", status.getReasonPhrase(), status.getStatusCode(), detail))
        .build();
  }

  private static Response createInvalidJsonResponse(JsonProcessingException e) {
    String fieldPath =
        e instanceof JsonMappingException mappingException
            ? mappingException.getPath().stream()
                .map(JsonMappingException.Reference::getFieldName)
                .filter(Objects::nonNull)
                .collect(Collectors.joining("."))
            : "";
    return ProblemType.BAD_INPUT
        .createResponseBuilder(
            fieldPath.isEmpty()
                ? "The body is not one well-formed JSON object."
                : fieldPath + " has a value of the wrong type or size.")
        .build();
  }
}
