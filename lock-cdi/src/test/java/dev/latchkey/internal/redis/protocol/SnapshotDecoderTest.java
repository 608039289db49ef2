package dev.latchkey.internal.redis.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.latchkey.internal.store.LockSnapshot;
import dev.latchkey.internal.store.LockSnapshot.Holder;
import dev.latchkey.internal.store.LockSnapshot.State;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SnapshotDecoderTest {
  private static SnapshotDecoder.Page decodePage(long fieldCount, String... holderFields) {
    return SnapshotDecoder.decodePage(
        List.of(
            1_000L, 70L, fieldCount, List.of(holderFields), 4L, List.of("v1:1:f:w:9", "9e5"), "0"));
  }

  @Test
  void decodesHoldersOfAllPagesAndOmitsExpiredOnes() {
    var pages =
        List.of(
            decodePage(
                3, "v1:3:u:a:1", "1500 2 400 7@host Shop order", "v1:3:u:a:2", "1000 3 400 7@host"),
            decodePage(3, "v1:3:u:b:3:revoked", "1200 4 900 8@host"));

    assertThat(SnapshotDecoder.decodeSnapshot("k", pages, 10))
        .isEqualTo(
            new LockSnapshot(
                "k",
                3,
                2,
                List.of(
                    new Holder(
                        State.HELD,
                        "v1:3:u:a:1",
                        "a",
                        1,
                        "7@host",
                        "Shop order",
                        Instant.ofEpochMilli(400),
                        600,
                        500,
                        List.of(2_048L)),
                    new Holder(
                        State.REVOKED,
                        "v1:3:u:b:3",
                        "b",
                        3,
                        "8@host",
                        "",
                        Instant.ofEpochMilli(900),
                        100,
                        200,
                        List.of(4_096L))),
                4,
                List.of(new LockSnapshot.Waiter("w", 1, true, 100))));
  }

  @Test
  void truncatesHoldersButNotTheirCount() {
    var page = decodePage(2, "v1:0:u:a:1:kept", "1500 2 400 n", "v1:0:u:a:2", "1500 3 400 n");

    LockSnapshot snapshot = SnapshotDecoder.decodeSnapshot("k", List.of(page), 1);

    assertThat(snapshot.holderCount()).isEqualTo(2);
    assertThat(snapshot.holders()).extracting(Holder::state).containsExactly(State.KEPT);
  }

  @Test
  void decodesHashWithoutHolderFieldsAsOneForeignHolder() {
    LockSnapshot snapshot = SnapshotDecoder.decodeSnapshot("k", List.of(decodePage(5)), 10);

    assertThat(snapshot.holderCount()).isEqualTo(1);
    assertThat(snapshot.holders())
        .extracting(Holder::state, Holder::expiresInMillis)
        .containsExactly(tuple(State.FOREIGN, 70L));
  }

  @Test
  void rejectsMalformedPageAndHolder() {
    assertThatThrownBy(() -> SnapshotDecoder.decodePage(List.of(1L)))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(
            () ->
                SnapshotDecoder.decodeSnapshot(
                    "k", List.of(decodePage(1, "v1:1:u:a:1", "a b c d")), 1))
        .isInstanceOf(NumberFormatException.class);
  }
}
