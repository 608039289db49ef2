package dev.latchkey.internal.redis.transport;

import com.google.gson.JsonObject;
import dev.latchkey.internal.util.ClassPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Rejects library versions that an application's POM has downgraded too far. Each version is
 * detected by its public API, since a repackaged jar has no version metadata.
 */
public final class DependencyVersionCheck {
  private DependencyVersionCheck() {}

  /**
   * Checks Redisson and Gson.
   *
   * @throws IllegalArgumentException with a line for each library that is too old
   */
  public static void checkVersions() {
    List<String> errors = new ArrayList<>();
    if (!ClassPath.hasClass("org.redisson.config.NameMapper")) {
      errors.add(formatError("org.redisson:redisson", "4.0"));
    }
    // An older Gson cannot deserialize records, so a holder would miss its revocation message.
    if (Arrays.stream(JsonObject.class.getMethods())
        .noneMatch(method -> method.getName().equals("asMap"))) {
      errors.add(formatError("com.google.code.gson:gson", "2.10"));
    }
    if (!errors.isEmpty()) {
      throw new IllegalArgumentException(String.join("\n", errors));
    }
  }

  private static String formatError(String artifact, String minimumVersion) {
    return ("This application's %1$s is too old for Latchkey. Declare %2$s or later in its POM. To"
            + " see where the old one comes from: mvn dependency:tree -Dincludes=%1$s")
        .formatted(artifact, minimumVersion);
  }
}
