package dev.latchkey.redis;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.fixtures.PortAllocator;
import dev.latchkey.fixtures.RedisServer;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class TlsTest {
  @TempDir private static Path certificateDirectory;
  @AutoClose private static RedisServer redis;
  private static final int PORT = PortAllocator.findFreePort();

  @AutoClose private final ManagerFixture managers = new ManagerFixture();

  @BeforeAll
  static void startServer() throws Exception {
    CertificateBuilder template = new CertificateBuilder().ecp256();
    X509Bundle ca =
        template.copy().subject("CN=ca").setIsCertificateAuthority(true).buildSelfSigned();
    writePemFiles("ca", ca);
    writePemFiles(
        "untrusted",
        template.copy().subject("CN=other").setIsCertificateAuthority(true).buildSelfSigned());
    writePemFiles(
        "server", template.copy().subject("CN=redis").addSanDnsName("localhost").buildIssuedBy(ca));
    writePemFiles("client", template.copy().subject("CN=shop").buildIssuedBy(ca));
    redis =
        new RedisServer(
            "--tls-port", "" + PORT,
            "--tls-cert-file", resolveFile("server.crt"),
            "--tls-key-file", resolveFile("server.key"),
            "--tls-ca-cert-file", resolveFile("ca.crt"));
  }

  private static void writePemFiles(String name, X509Bundle bundle) throws IOException {
    Files.writeString(certificateDirectory.resolve(name + ".crt"), bundle.getCertificatePEM());
    Files.writeString(certificateDirectory.resolve(name + ".key"), bundle.getPrivateKeyPEM());
  }

  private static String resolveFile(String name) {
    return certificateDirectory.resolve(name).toString();
  }

  private LockManager openManager(String host, String ca, String certificate, String key) {
    return managers.openManager(
        "rediss://" + host + ":" + PORT,
        "redis.timeout=" + (certificate == null ? "3s" : "20s"),
        "redis.tls.ca=" + (ca == null ? "" : resolveFile(ca)),
        "redis.tls.certificate=" + (certificate == null ? "" : resolveFile(certificate)),
        "redis.tls.key=" + (key == null ? "" : resolveFile(key)));
  }

  @ParameterizedTest
  @CsvSource({"no,,", "yes,client.crt,client.key"})
  void locksWithPrivateCa(String requiresClientCertificate, String certificate, String key) {
    redis.sendCommand("CONFIG", "SET", "tls-auth-clients", requiresClientCertificate);
    LockHandle held =
        openManager("localhost", "ca.crt", certificate, key).acquire(LockRequest.of("k"));
    CompletableFuture<LockHandle> waiter =
        ContractTestBase.startWaiter(
            openManager("localhost", "ca.crt", certificate, key), LockRequest.of("k"));

    held.close();

    assertThat(waiter).succeedsWithin(ofSeconds(10));
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1,ca.crt,client.crt,client.key,No subject alternative names",
    "localhost,untrusted.crt,client.crt,client.key,lock.redis.tls.ca",
    "localhost,,client.crt,client.key,lock.redis.tls.ca",
    "localhost,ca.crt,,,lock.redis.tls.certificate",
    "localhost,client.key,client.crt,client.key,lock.redis.tls.ca holds no certificate",
    "localhost,ca.crt,client.crt,client.crt,lock.redis.tls.key is not a PKCS #8 key"
  })
  void rejectsMismatchedTlsConfiguration(
      String host, String ca, String certificate, String key, String reason) {
    redis.sendCommand("CONFIG", "SET", "tls-auth-clients", "yes");

    assertThatThrownBy(
            () ->
                openManager(host, ca, certificate, key)
                    .acquire(LockRequest.of("k").waitFor(ofSeconds(2))))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining(reason);
  }
}
