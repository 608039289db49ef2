package dev.latchkey.internal.redis.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.redis.transport.HashSlots;
import dev.latchkey.internal.redis.transport.TransportException;
import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.RenewalReply;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.store.ValidityLimit;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ScriptReplyTest {
  private final OperationFactory factory = new OperationFactory(new KeyLayout("lock:", true));
  private final AcquireAttempt attempt = BatchCodecTest.createAttempt("k", 1, 1);

  static Stream<Arguments> listAcquireReplies() {
    return Stream.of(
        arguments(5L, new AcquireReply.Granted(5_120, true)),
        arguments(List.of("granted-no-hand-off", 5L), new AcquireReply.Granted(5_120, false)),
        arguments(List.of("busy", 2L, 9L), new AcquireReply.Busy("", null, null, 2_000_000, 9)),
        arguments(
            List.of("busy", 2L, 0L, "another library"),
            new AcquireReply.Busy("", "another library", null, 2_000_000, 0)),
        arguments(
            List.of("busy", 0L, 9L, "7@host", 8L, "id"),
            new AcquireReply.Busy("id", "7@host", Instant.ofEpochMilli(8), 0, 9)),
        arguments(List.of("permit-mismatch", 3L), new AcquireReply.PermitMismatch(3)));
  }

  static Stream<Object> listMalformedAcquireReplies() {
    return Stream.of("OK", List.of(), List.of("busy", 1L), List.of("unknown", 1L));
  }

  static Stream<Object> listMalformedCallReplies() {
    return Stream.of(
        "OK", List.of(), List.of(1L, 0L, 0L, 0L, 0L, 0L, 1L), List.of(1L, "a", 0L, 0L, 0L, 0L));
  }

  @ParameterizedTest
  @MethodSource("listAcquireReplies")
  void decodesAcquireReply(Object rawReply, AcquireReply expected) {
    assertThat(createReply(rawReply).getStatus(0)).isEqualTo(new OperationStatus.Completed());
    assertThat(completeOperation(factory.createTry(attempt), rawReply))
        .isCompletedWithValue(expected);
  }

  @Test
  void decodesBooleanAndNumericReplies() {
    assertThat(completeOperation(factory.createRenewal(attempt), 1L))
        .isCompletedWithValue(RenewalReply.of(true));
    assertThat(completeOperation(factory.createRenewalOrTake(attempt), -1L).join().status())
        .isEqualTo(RenewalReply.Status.CONFLICT);
    assertThat(completeOperation(factory.createRelease(attempt, 0), 0L))
        .isCompletedWithValue(false);
    assertThat(completeOperation(factory.createHealthProbe(HashSlots.NONE), -1L))
        .isCompletedWithValue(-1L);
  }

  @Test
  void encodesHeartbeatAndDecodesItsReply() {
    var heartbeat = new Heartbeat(1, 2, 3, 4, 5, 6, true, false, List.of("Ra", "Rb"));
    Object rawReply = List.of(0L, 1L, 1L, 0L, 1L, 15_000L, 7L, List.of("Ra"));

    assertThat(factory.createHeartbeat(HashSlots.NONE, heartbeat).getArgument())
        .isEqualTo("1 2 3 4 5 6 1 0 Ra Rb");
    assertThat(
            completeOperation(factory.createHeartbeat(HashSlots.NONE, heartbeat), rawReply).join())
        .contains(new Heartbeat.Reply(false, true, true, false, true, 15_000, 7, List.of("Ra")));
    assertThat(completeOperation(factory.createHeartbeat(HashSlots.NONE, heartbeat), 0L).join())
        .isEmpty();
  }

  @Test
  void decodesHeader() {
    var inspected =
        (ScriptReply.Executed)
            BatchCodec.decodeReply(
                List.of(1L, 2L, 3L, 4L, 1L, List.of("id", "allkeys-lru", 1L)), 0);
    var uninspected =
        (ScriptReply.Executed) BatchCodec.decodeReply(List.of(1L, 2L, 3L, 4L, 0L, 0L), 0);

    assertThat(inspected.getHeader())
        .isEqualTo(
            new ScriptReply.Header(
                1, 2, 3, 4, 1, new ScriptReply.Inspection("id", "allkeys-lru", true)));
    assertThat(uninspected.getHeader()).isEqualTo(new ScriptReply.Header(1, 2, 3, 4, 0, null));
    assertThat(createReply(1L).getHeader()).isNull();
  }

  @Test
  void decodesRejections() {
    TransportException error = new TransportException(ErrorCode.NO_SCRIPT);

    assertThat(BatchCodec.decodeReply(error, 3)).isEqualTo(new ScriptReply.Failed(error));
    assertThat(createReply("past-deadline").getStatus(0))
        .isEqualTo(new OperationStatus.PastDeadline());
    assertThat(createReply(List.of("in-grace")).getStatus(0))
        .isEqualTo(new OperationStatus.InGrace());
    assertThat(createReply(List.of("error", "WRONGTYPE Operation")).getStatus(0))
        .isInstanceOfSatisfying(
            OperationStatus.Failed.class,
            failed -> assertThat(failed.error().getCode()).isEqualTo(ErrorCode.WRONG_TYPE));
  }

  @ParameterizedTest
  @MethodSource("listMalformedAcquireReplies")
  void failsOperationWithInternalErrorForMalformedReply(Object rawReply) {
    var failure =
        (StoreException) completeOperation(factory.createTry(attempt), rawReply).exceptionNow();

    assertThat(failure.getKind()).isEqualTo(StoreException.Kind.INTERNAL_ERROR);
  }

  @ParameterizedTest
  @MethodSource("listMalformedCallReplies")
  void rejectsMalformedCallReply(Object rawReply) {
    assertThatThrownBy(() -> BatchCodec.decodeReply(rawReply, 0))
        .isInstanceOfAny(IllegalStateException.class, ClassCastException.class);
  }

  @Test
  void reportsExecutedOperationAsUnconfirmed() {
    ScriptOperation<AcquireReply> operation = factory.createTry(attempt);
    operation.markExecuted();
    operation.fail(new StoreException(StoreException.Kind.NOT_EXECUTED, "resend failed"));

    assertThat(((StoreException) operation.getResult().exceptionNow()).getKind())
        .isEqualTo(StoreException.Kind.UNCONFIRMED);
  }

  private static ScriptReply.Executed createReply(Object operationReply) {
    return (ScriptReply.Executed)
        BatchCodec.decodeReply(List.of(0L, 0L, 0L, 0L, 0L, 0L, operationReply), 1);
  }

  private static <T> CompletableFuture<T> completeOperation(
      ScriptOperation<T> operation, Object rawReply) {
    operation.complete(createReply(rawReply), 0, ValidityLimit.NONE);
    return operation.getResult();
  }
}
