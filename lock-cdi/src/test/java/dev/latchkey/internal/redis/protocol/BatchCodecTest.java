package dev.latchkey.internal.redis.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.internal.redis.protocol.BatchCodec.MetadataMode;
import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.redis.transport.HashSlots;
import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.HolderEntry;
import dev.latchkey.internal.store.LockOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatchCodecTest {
  private final KeyLayout layout = new KeyLayout("lock:", true);
  private final OperationFactory factory = new OperationFactory(layout);
  private final BatchCodec codec =
      new BatchCodec(layout, Duration.ofSeconds(15), true, () -> "7@host");

  static AcquireAttempt createAttempt(String key, long id, int maxHolders) {
    return new AcquireAttempt(
        key, id, new LockOptions(maxHolders, false, 1_500_001, true, 0, 0, "Shop.order", ""), 0);
  }

  @Test
  void encodesConsecutiveEqualOperationsAsOneRun() {
    Command call =
        encodeCall(
            HashSlots.NONE,
            MetadataMode.WATCH,
            factory.createRelease(createAttempt("a", 1, 1), 0),
            factory.createRelease(createAttempt("b", 2, 1), 0),
            factory.createTry(createAttempt("c", 3, 1)),
            factory.createRelease(createAttempt("d", 4, 1), 0));

    assertThat(call.type()).isEqualTo(Command.Type.EVALSHA);
    assertThat(formatArguments(call, 0, 11))
        .isEqualTo(
            "sha|9|lock:^store|lock:a|lock:^queue:a|lock:b|lock:^queue:b|lock:c|lock:^queue:c|lock:d|lock:^queue:d");
    assertThat(readNumbers(call, 11)).containsExactly(11, 22, 15_000, 0, 44, 0, 1, 66);
    assertThat(formatArguments(call, 12, 17)).isEqualTo("watch|run id|lock:wake:|7@host|0");
    assertThat(formatArguments(call, 17, call.arguments().length))
        .isEqualTo(
            "release||2|v1:1:u:ID:1|v1:1:u:ID:2|try|2"
                + " Shop.order|1|v1:1:u:ID:3|release||1|v1:1:u:ID:4");
  }

  @Test
  void encodesOneExpiryIndexPerLargeSemaphore() {
    Command call =
        encodeCall(
            HashSlots.getSlot("1"),
            MetadataMode.WATCH,
            factory.createRenewal(createAttempt("a", 1, 33)),
            factory.createRevocation("a", "v1:33:u:other:2", false),
            factory.createRenewal(createAttempt("b", 3, 32)));

    assertThat(formatArguments(call, 1, 3)).isEqualTo("9|lock:^{1}store");
    assertThat(formatArguments(call, 9, 11)).isEqualTo("lock:a|lock:^{1}expiry:a");
    assertThat(formatArguments(call, 16, 17)).isEqualTo("1");
  }

  @Test
  void omitsEpochAndIncarnationForUnwatchedSlot() {
    Command call = encodeCall(0, MetadataMode.UNWATCHED);

    assertThat(readNumbers(call, 3)).containsExactly(0, 22, 15_000, 33, 44, 55, 1, 66);
    assertThat(formatArguments(call, 4, 6)).isEqualTo("|");
  }

  @Test
  void encodesVerbArgumentEffectAndPriorityOfEachOperation() {
    AcquireAttempt attempt = createAttempt("a", 1, 1);

    assertThat(
            Stream.<ScriptOperation<?>>of(
                    factory.createWait(attempt, AcquireReply.NO_TICKET),
                    factory.createWait(attempt, 9),
                    factory.createRetry(attempt, 9, true),
                    factory.createRetry(attempt, AcquireReply.NO_TICKET, false),
                    factory.createRenewal(attempt),
                    factory.createRenewalOrTake(attempt),
                    factory.createReclaim(
                        new HolderEntry(attempt, 0, 9_000_000, true), 6, 4_000_000),
                    factory.createRaise(attempt, 5_120),
                    factory.createRollback(attempt, 5_120),
                    factory.createRelease(attempt, 3_000_000),
                    factory.createRevocation("a", "", true),
                    factory.createSnapshot("a", 20, "7"),
                    factory.createHealthProbe(HashSlots.NONE))
                .map(
                    operation ->
                        String.join(
                            "|",
                            operation.getVerbText(),
                            operation.getArgument(),
                            operation.getEffect().name(),
                            operation.getPriority().name())))
        .containsExactly(
            "wait|2 Shop.order|GRANT|NEW_REQUEST",
            "wait 9|2 Shop.order|GRANT|NEW_REQUEST",
            "wait 9 again|2 Shop.order|GRANT|WOKEN_WAITER",
            "wait|2 Shop.order|GRANT|BACKGROUND",
            "renew|2|CONFIRM|RENEWAL",
            "renew-or-take|2 Shop.order|CONFIRM|RENEWAL",
            "reclaim|6 5 4 1 Shop.order|RECOVER|RENEWAL",
            "raise|5|CONFIRM|RENEWAL",
            "rollback|5|RELEASE_OR_READ|RELEASE",
            "keep|3|RELEASE_OR_READ|RELEASE",
            "revoke|now|RELEASE_OR_READ|RELEASE",
            "snapshot|20 7|RELEASE_OR_READ|BACKGROUND",
            "probe||GRANT|NEW_REQUEST");
  }

  private Command encodeCall(int slot, MetadataMode mode, ScriptOperation<?>... operations) {
    var state =
        new BatchCodec.ClientState(
            11, 22, "run id", 33, true, 55, staleSlot -> staleSlot == 0, 66, 44);
    return codec.encodeCall("sha", slot, mode, state, List.of(operations));
  }

  /** Joins the arguments, with "^" for the auxiliary marker and "ID" for the instance ID. */
  private String formatArguments(Command call, int startIndex, int endIndex) {
    return Arrays.stream(call.arguments(), startIndex, endIndex)
        .map(argument -> new String((byte[]) argument, UTF_8))
        .collect(Collectors.joining("|"))
        .replace('\u0001', '^')
        .replace(layout.getInstanceId(), "ID");
  }

  private static double[] readNumbers(Command call, int index) {
    double[] numbers = new double[8];
    ByteBuffer.wrap((byte[]) call.arguments()[index]).asDoubleBuffer().get(numbers);
    return numbers;
  }
}
