package dev.latchkey.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The admin page, inlined into one document so that it needs one route and no build step. */
final class AdminPage {
  private static final Pattern STYLESHEET_TAG =
      Pattern.compile("<link rel=\"stylesheet\" href=\"(.+?)\">");
  private static final Pattern SCRIPT_TAG = Pattern.compile("<script src=\"(.+?)\"></script>");
  private static final String HTML_TEMPLATE = readResource("page.html");

  /** The template with its style sheets and scripts inlined. It contains no lock data. */
  private static final String HTML =
      inlineResources(
          inlineResources(HTML_TEMPLATE, STYLESHEET_TAG, "style"), SCRIPT_TAG, "script");

  /** Allows only the inlined resources, and forbids parsing strings as markup. */
  private static final String CONTENT_SECURITY_POLICY =
      String.join(
          "; ",
          "default-src 'none'",
          "script-src " + computeHashSources(SCRIPT_TAG),
          "style-src " + computeHashSources(STYLESHEET_TAG),
          "img-src data:",
          "connect-src 'self'",
          "base-uri 'none'",
          "form-action 'none'",
          "frame-ancestors 'none'",
          "require-trusted-types-for 'script'");

  private AdminPage() {}

  static Response.ResponseBuilder createHtmlResponse() {
    return Response.ok(HTML, "text/html;charset=UTF-8")
        .header("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        .header("Referrer-Policy", "same-origin");
  }

  private static String inlineResources(String html, Pattern tagPattern, String tagName) {
    return tagPattern
        .matcher(html)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    "<" + tagName + ">" + readResource(match.group(1)) + "</" + tagName + ">"));
  }

  private static String computeHashSources(Pattern tagPattern) {
    return tagPattern
        .matcher(HTML_TEMPLATE)
        .results()
        .map(match -> "'sha256-" + computeSha256(readResource(match.group(1))) + "'")
        .collect(joining(" "));
  }

  private static String computeSha256(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String readResource(String name) {
    try (InputStream stream = requireNonNull(AdminPage.class.getResourceAsStream(name), name)) {
      // Browsers normalize line endings before hashing, and a Windows checkout has CRLF.
      return new String(stream.readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
