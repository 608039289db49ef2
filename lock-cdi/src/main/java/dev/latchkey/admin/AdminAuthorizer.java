package dev.latchkey.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.latchkey.internal.config.AdminConfig;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.SecurityContext;
import java.security.MessageDigest;
import java.security.Principal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Authorizes requests to the admin resource. {@code @RolesAllowed} is not used, since Quarkus
 * without a security extension ignores it.
 */
record AdminAuthorizer(AdminConfig config) {
  private static final Pattern BEARER = Pattern.compile("(?i)\\s*Bearer\\s+(\\S+)\\s*");

  /** Throws a 404 if neither a role nor a token is configured. */
  void requireEnabled() throws ProblemException {
    if (config.role() == null && config.token() == null) {
      throw ProblemException.createNotFound("No resource exists at this path.");
    }
  }

  /**
   * Authorizes a request, and returns the caller's name.
   *
   * @param mutating whether the request modifies a lock
   * @throws ProblemException with status 401, 403 or 404 if the request is rejected
   */
  String authorizeRequest(HttpHeaders headers, SecurityContext securityContext, boolean mutating)
      throws ProblemException {
    requireEnabled();
    if (hasValidToken(headers)) {
      return "the admin token";
    }
    Principal user = findPrincipal(securityContext);
    if (user == null) {
      throw new ProblemException(
          401,
          "unauthorized",
          "Credentials are missing or invalid.",
          describeAcceptedCredentials());
    } else if (config.role() == null || !securityContext.isUserInRole(config.role())) {
      throw new ProblemException(
          403,
          "forbidden",
          "The user does not have the admin role.",
          describeAcceptedCredentials());
    } else if (isCrossOrigin(headers, mutating)) {
      throw new ProblemException(
          403,
          "cross-site",
          "The request is cross-origin.",
          "The admin role is accepted only for same-origin requests.");
    }
    return user.getName();
  }

  private String describeAcceptedCredentials() {
    String tokenHint = "Send the admin token in the header Authorization: Bearer";
    return config.role() == null
        ? tokenHint + "."
        : config.token() == null
            ? "Sign in with the admin role."
            : tokenHint + ", or sign in with the admin role.";
  }

  private boolean hasValidToken(HttpHeaders headers) {
    Matcher bearer =
        BEARER.matcher(
            Objects.requireNonNullElse(headers.getHeaderString(HttpHeaders.AUTHORIZATION), ""));
    // The comparison's time depends only on the first argument's length, which the caller knows.
    return config.token() != null
        && bearer.matches()
        && MessageDigest.isEqual(bearer.group(1).getBytes(UTF_8), config.token().getBytes(UTF_8));
  }

  private static @Nullable Principal findPrincipal(SecurityContext securityContext) {
    try {
      return securityContext.getUserPrincipal();
    } catch (RuntimeException noSecurityExtension) {
      return null;
    }
  }

  /**
   * Prevents cross-site request forgery: a browser attaches credentials to requests from any page,
   * and the application's CORS policy may be permissive. A read-only navigation is allowed, since
   * the linking page cannot read the response.
   */
  private static boolean isCrossOrigin(HttpHeaders headers, boolean mutating) {
    String fetchSite = headers.getHeaderString("Sec-Fetch-Site");
    if (fetchSite != null) {
      return !fetchSite.equals("same-origin")
          && (mutating || !"navigate".equals(headers.getHeaderString("Sec-Fetch-Mode")));
    }
    // Over plain HTTP a browser sends Origin but no Sec-Fetch-Site. A permissive CORS filter would
    // let a page set X-Forwarded-Host, so only Host is trusted, and a proxy must preserve it.
    String origin = headers.getHeaderString("Origin");
    return origin != null
        && !origin
            .replaceFirst("^https?://", "")
            .equalsIgnoreCase(headers.getHeaderString(HttpHeaders.HOST));
  }
}
