package dev.latchkey.internal.redis.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Assembles the Lua script from {@code main.lua} and the files that it includes. */
public final class ScriptLoader {
  private static final Pattern INCLUDE = Pattern.compile("(?m)^ *--#include (\\S+)$");

  public static final String BATCH_SCRIPT = loadWithIncludes("main.lua");

  private ScriptLoader() {}

  private static String loadWithIncludes(String fileName) {
    try (InputStream in =
        requireNonNull(ScriptLoader.class.getResourceAsStream(fileName), fileName)) {
      return INCLUDE
          .matcher(new String(in.readAllBytes(), UTF_8))
          .replaceAll(include -> Matcher.quoteReplacement(loadWithIncludes(include.group(1))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
