package dev.latchkey.internal.redis.transport;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.config.TlsConfig;
import dev.latchkey.internal.store.StoreException;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManagerFactory;
import org.redisson.config.Config;

/** Reads the TLS files with Netty's PEM parser, which only a subclass can access. */
abstract class PemLoader extends SslContext {
  private PemLoader() {}

  static void loadTlsFiles(RedisConfig config, Config redissonConfig) throws StoreException {
    TlsConfig tls = config.tls();
    String currentProperty = "ca";
    try {
      if (tls.ca() != null) {
        redissonConfig.setSslTrustManagerFactory(
            buildTrustManagerFactory(tls.ca().toFile(), null, null));
      }
      if (tls.certificate() != null && tls.key() != null) {
        currentProperty = "certificate";
        var chain = toX509Certificates(tls.certificate().toFile());
        currentProperty = "key";
        redissonConfig.setSslKeyManagerFactory(
            buildKeyManagerFactory(
                chain,
                KeyManagerFactory.getDefaultAlgorithm(),
                toPrivateKey(tls.key().toFile(), tls.keyPassword()),
                tls.keyPassword(),
                null,
                null));
      }
    } catch (GeneralSecurityException | IOException e) {
      throw new StoreException(
          StoreException.Kind.MISCONFIGURED,
          config.propertyPrefix()
              + "redis.tls."
              + currentProperty
              + (currentProperty.equals("key")
                  ? " is not a PKCS #8 key in PEM form, or its password is wrong. openssl pkcs8"
                      + " -topk8 -nocrypt makes one."
                  : " holds no certificate in PEM form."));
    }
  }
}
