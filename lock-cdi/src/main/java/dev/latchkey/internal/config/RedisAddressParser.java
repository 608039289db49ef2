package dev.latchkey.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses a list of Redis addresses. {@link URI} rejects unescaped passwords and quotes them in its
 * exceptions, so it is not used. No message of this class contains any part of the input.
 */
final class RedisAddressParser {
  private static final int DEFAULT_PORT = 6379;
  private static final Pattern URL_SEPARATOR = Pattern.compile("(?i),\\s*(?=rediss?://)");
  private static final Pattern URL =
      Pattern.compile("(?is)(?<scheme>rediss?://)?(?:(?<userInfo>.*)@)?(?<hosts>[^@]*)");
  private static final Pattern HOST_PORT_DATABASE =
      Pattern.compile(
          "(?<host>\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::(?<port>\\d{1,5}))?"
              + "(?:/(?<database>\\d{1,9})?/?)?");
  private static final Pattern INVALID_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

  private static final String HOST_NAME = "(?:\\[[^\\]]*+]|[\\w.-]++)";
  private static final String ADDRESS = HOST_NAME + "(?::\\d++)?(?:/[\\w/]*+)?";

  /**
   * Finds an address, or an option, in the text before the last {@code @}. That {@code @} may then
   * be inside a password after the host, and the rest of the password would become the host name.
   */
  private static final Pattern AMBIGUOUS_USER_INFO =
      Pattern.compile(
          String.join(
              "|",
              // host?password=my@Secret, or a,b#my@Secret
              "(?:^|@)(?:" + ADDRESS + "[,\\s]*+)++[?#]",
              // host:6379,password=my@Secret
              "(?:^|@)" + HOST_NAME + ":\\d++(?:/\\d*+)?[,;&\\s]",
              // :first@a,:second@b
              "@" + ADDRESS + ",[^@]*:",
              // A secret option after a malformed host
              "[?#&;,\\s][\\w.-]*(?i:pass|pwd|auth|secret|token)[\\w.-]*="));

  private RedisAddressParser() {}

  /**
   * Parses the value of {@code redis.address}.
   *
   * @throws IllegalArgumentException with the one-based number of the first invalid address
   */
  static List<RedisEndpoint> parseAddresses(String text) {
    List<RedisEndpoint> endpoints = new ArrayList<>();
    for (String url : URL_SEPARATOR.split(text, -1)) {
      Matcher matcher = URL.matcher(url.strip());
      if (!matcher.matches() || (matcher.group("scheme") == null && url.contains("://"))) {
        throw createMalformedException(endpoints.size() + 1);
      }
      String userInfo = matcher.group("userInfo");
      if (userInfo != null && AMBIGUOUS_USER_INFO.matcher(userInfo).find()) {
        throw new IllegalArgumentException(
            "address "
                + (endpoints.size() + 1)
                + " is ambiguous: its last @ may be part of a query, a fragment or another address."
                + " Set the password in the redis.password property, or write it before the host"
                + " and percent-encode it (@ as %40, ? as %3F, # as %23, a comma as %2C).");
      }
      // Hosts that follow a URL without a scheme of their own share its scheme and credentials.
      boolean tls = "rediss://".equalsIgnoreCase(matcher.group("scheme"));
      for (String address : matcher.group("hosts").split(",", -1)) {
        if (!address.isBlank()) {
          endpoints.add(parseEndpoint(tls, userInfo, address.strip(), endpoints.size() + 1));
        }
      }
    }
    if (endpoints.isEmpty()) {
      throw createMalformedException(1);
    }
    return endpoints;
  }

  private static RedisEndpoint parseEndpoint(
      boolean tls, @Nullable String userInfo, String address, int addressNumber) {
    Matcher matcher = HOST_PORT_DATABASE.matcher(address);
    if (!matcher.matches()) {
      throw createMalformedException(addressNumber);
    }
    int port =
        matcher.group("port") == null ? DEFAULT_PORT : Integer.parseInt(matcher.group("port"));
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException(
          "the port of address " + addressNumber + " is not between 1 and 65535.");
    }
    String credentials = userInfo == null ? "" : userInfo;
    int colonIndex = credentials.indexOf(':');
    return new RedisEndpoint(
        tls,
        matcher.group("host").toLowerCase(Locale.ROOT),
        port,
        decodeCredential(credentials.substring(0, Math.max(colonIndex, 0))),
        decodeCredential(credentials.substring(colonIndex + 1)),
        matcher.group("database") == null ? null : Integer.valueOf(matcher.group("database")));
  }

  private static @Nullable String decodeCredential(String text) {
    if (text.isEmpty()) {
      return null;
    }
    // An invalid escape sequence shows that the text is not percent-encoded.
    return INVALID_ESCAPE.matcher(text).find()
        ? text
        : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  private static IllegalArgumentException createMalformedException(int addressNumber) {
    return new IllegalArgumentException(
        "address "
            + addressNumber
            + " is not of the form host:port, redis://[user:password@]host:port[/database] or the"
            + " same with rediss://. Enclose an IPv6 address in brackets, and separate addresses"
            + " with commas. A query or a fragment is not supported.");
  }
}
