package dev.latchkey.internal.config;

import dev.latchkey.internal.util.MessageFormatter;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The PEM files for {@code rediss://} addresses.
 *
 * @param ca the trusted certificates; null for the JVM's trust store
 * @param certificate the client's certificate chain, or null
 * @param key the client's private key; null if and only if {@code certificate} is null
 * @param keyPassword null if the private key is not encrypted
 */
public record TlsConfig(
    @Nullable Path ca,
    @Nullable Path certificate,
    @Nullable Path key,
    @Nullable String keyPassword) {

  static TlsConfig readFrom(PropertyReader reader, List<RedisEndpoint> servers) {
    if (servers.stream().anyMatch(server -> !server.tls())) {
      reader.rejectIfSet(
          "is set, but an address in "
              + reader.getPropertyName(ConfigKey.ADDRESS)
              + " does not start with rediss://, so its traffic would not be encrypted.",
          ConfigKey.TLS_CA,
          ConfigKey.TLS_CERTIFICATE,
          ConfigKey.TLS_KEY);
    }
    validateDependency(reader, ConfigKey.TLS_CERTIFICATE, ConfigKey.TLS_KEY);
    validateDependency(reader, ConfigKey.TLS_KEY_PASSWORD, ConfigKey.TLS_KEY);
    if (reader.readString(ConfigKey.TLS_KEY).isPresent()) {
      validateDependency(reader, ConfigKey.TLS_KEY, ConfigKey.TLS_CERTIFICATE);
    }
    return new TlsConfig(
        readFilePath(reader, ConfigKey.TLS_CA),
        readFilePath(reader, ConfigKey.TLS_CERTIFICATE),
        readFilePath(reader, ConfigKey.TLS_KEY),
        reader.readPassword(ConfigKey.TLS_KEY_PASSWORD).orElse(null));
  }

  /** Omits the password, so that the result is safe in any message. */
  @Override
  public String toString() {
    return "TLS with " + Arrays.asList(ca, certificate, key);
  }

  private static void validateDependency(
      PropertyReader reader, ConfigKey dependent, ConfigKey required) {
    if (reader.readString(required).isEmpty()) {
      reader.rejectIfSet(
          "requires " + reader.getPropertyName(required) + ", which is not set.", dependent);
    }
  }

  private static @Nullable Path readFilePath(PropertyReader reader, ConfigKey configKey) {
    String value = reader.readString(configKey).orElse(null);
    if (value == null) {
      return null;
    }
    File file = new File(value);
    if (file.isFile() && file.canRead()) {
      return file.toPath();
    }
    // PEM content may be a private key, so it must not appear in the message.
    reader.addError(
        configKey,
        value.contains("-----")
            ? "must be the path of a PEM file, not its content."
            : "must be a readable file, but is "
                + MessageFormatter.quote(file.getAbsolutePath())
                + ".");
    return null;
  }
}
