package dev.latchkey.internal.redis.transport;

import static dev.latchkey.internal.redis.transport.RedissonErrorClassifier.classifyException;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.latchkey.internal.store.StoreException;
import io.netty.util.concurrent.DefaultEventExecutor;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.redisson.client.RedisConnectionException;
import org.redisson.client.RedisException;
import org.redisson.client.RedisNoScriptException;
import org.redisson.client.RedisTimeoutException;
import org.redisson.client.RedisTryAgainException;

class RedissonErrorClassifierTest {
  static Stream<Arguments> listExceptions() {
    return Stream.of(
        arguments(new ConnectException("Connection refused"), ErrorCode.OTHER),
        arguments(new UnknownHostException("redis.invalid"), ErrorCode.OTHER),
        arguments(new TimeoutException(), ErrorCode.TIMEOUT),
        arguments(new RedisTimeoutException("timeout"), ErrorCode.TIMEOUT),
        arguments(new RedisTryAgainException("TRYAGAIN"), ErrorCode.SLOT_MIGRATING),
        arguments(new RedisNoScriptException("NOSCRIPT"), ErrorCode.NO_SCRIPT),
        arguments(new CertificateException("expired"), ErrorCode.TLS_HANDSHAKE_FAILED),
        arguments(new SSLException("Received fatal alert"), ErrorCode.TLS_HANDSHAKE_FAILED),
        arguments(new SSLException("SSLEngine closed already"), ErrorCode.OTHER),
        arguments(new RedisException("ERR DB index is out of range"), ErrorCode.UNKNOWN_DATABASE),
        arguments(new RedisException("UNBLOCKED force unblock"), ErrorCode.DEMOTED_DURING_WAIT),
        arguments(new RedisException("OOM. channel: [id] command: [READONLY]"), ErrorCode.OTHER));
  }

  @ParameterizedTest
  @MethodSource("listExceptions")
  void classifiesRootCause(Exception rootCause, ErrorCode expectedCode) {
    var error =
        (TransportException) classifyException(new RedisConnectionException("outer", rootCause));

    assertThat(error.getCode()).isEqualTo(expectedCode);
    assertThat(error).hasNoCause().hasMessageStartingWith(rootCause.getClass().getName());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ERR failed. channel: [id: 1] command: (EVALSHA), params: [lock:secret]",
        "ERR unknown command 'AUTH', with args beginning with: 'secret'",
        "NOPERM User shop has no permissions to access the 'lock:secret' key",
        "Command execution timeout for command: (AUTH), params: [secret]"
      })
  void removesCommandArgumentsFromMessage(String message) {
    assertThat(classifyException(new RedisException(message)))
        .hasMessageContaining(message.substring(0, 10))
        .hasMessageNotContaining("secret");
  }

  @Test
  void treatsUncheckedExceptionFromNettyAsConnectionError() {
    DefaultEventExecutor executor = new DefaultEventExecutor();
    executor.shutdownGracefully(0, 0, SECONDS).syncUninterruptibly();

    assertThat(classifyException(catchThrowable(() -> executor.execute(() -> {}))))
        .isInstanceOf(TransportException.class)
        .hasMessageContaining("RejectedExecutionException");
  }

  @Test
  void treatsLinkageErrorAndOwnUncheckedExceptionAsInternalError() {
    assertThat(
            List.of(
                new RedisException("outer", new NoSuchMethodError()), new NullPointerException()))
        .extracting(thrown -> ((StoreException) classifyException(thrown)).getKind())
        .containsOnly(StoreException.Kind.INTERNAL_ERROR);
  }
}
