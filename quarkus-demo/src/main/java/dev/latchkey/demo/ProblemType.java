package dev.latchkey.demo;

import jakarta.ws.rs.core.Response;
import java.util.Locale;

/** The error responses of the shop. Each is an RFC 9457 problem type. */
enum ProblemType {
  BAD_INPUT(400, "The request is not valid"),
  NOT_FOUND(404, "Not found"),
  NOT_STARTED(409, "The sale has not started"),
  ENDED(410, "The sale has ended"),
  SOLD_OUT(409, "Sold out"),
  ALREADY_BOUGHT(409, "You have already bought this voucher"),
  IN_PROGRESS(409, "Your order is being processed"),
  ALREADY_SUBMITTED(409, "You have just submitted this cart"),
  CONTENDED(409, "Others are buying the same products"),
  OCCUPIED(409, "Other jobs are in the way"),
  STOPPED(409, "The lock was lost or revoked");

  record ProblemDetails(String type, String title, int status, String detail) {}

  /** Unchecked, so that it rolls back the transaction. */
  static final class ProblemException extends RuntimeException {
    final ProblemType problemType;

    private ProblemException(ProblemType problemType, String detail) {
      super(detail, null, true, false);
      this.problemType = problemType;
    }
  }

  private final int status;
  private final String title;

  ProblemType(int status, String title) {
    this.status = status;
    this.title = title;
  }

  ProblemException createException(String detail) {
    return new ProblemException(this, detail);
  }

  Response.ResponseBuilder createResponseBuilder(String detail) {
    String type = "urn:shop:" + name().toLowerCase(Locale.ROOT).replace('_', '-');
    return createResponseBuilder(new ProblemDetails(type, title, status, detail));
  }

  static Response.ResponseBuilder createResponseBuilder(ProblemDetails details) {
    return Response.status(details.status()).type("application/problem+json").entity(details);
  }
}
