package dev.latchkey.internal.config;

import org.jspecify.annotations.Nullable;

/**
 * The credentials that the admin resource accepts. If both are null, the resource is disabled.
 *
 * @param role a role in the application's own security configuration
 * @param token a bearer token
 */
public record AdminConfig(@Nullable String role, @Nullable String token) {
  private static final int MIN_TOKEN_LENGTH = 16;
  private static final int MIN_DISTINCT_CHARACTERS = 5;
  private static final String TOKEN_REMEDY = " Generate a token with: openssl rand -hex 16";

  /**
   * Reads {@code lock.admin.role} and {@code lock.admin.token}.
   *
   * @throws IllegalArgumentException if the token is easy to guess, or cannot be sent in a header
   */
  public static AdminConfig readFrom(PropertySource source) {
    PropertyReader reader = new PropertyReader(source, ManagerName.DEFAULT);
    String token = reader.readString(ConfigKey.ADMIN_TOKEN).orElse(null);
    if (token != null && !token.matches("[!-~]+")) {
      reader.addError(
          ConfigKey.ADMIN_TOKEN,
          "must contain only printable ASCII characters, and no spaces." + TOKEN_REMEDY);
    } else if (token != null
        && (token.length() < MIN_TOKEN_LENGTH
            || token.chars().distinct().count() < MIN_DISTINCT_CHARACTERS)) {
      reader.addError(
          ConfigKey.ADMIN_TOKEN,
          "is too easy to guess: it must have at least "
              + MIN_TOKEN_LENGTH
              + " characters, "
              + MIN_DISTINCT_CHARACTERS
              + " of them distinct."
              + TOKEN_REMEDY);
    }
    reader.throwIfInvalid();
    return new AdminConfig(reader.readString(ConfigKey.ADMIN_ROLE).orElse(null), token);
  }

  /** Omits the token, so that the result is safe in any message. */
  @Override
  public String toString() {
    return "AdminConfig[role=" + role + "]";
  }
}
