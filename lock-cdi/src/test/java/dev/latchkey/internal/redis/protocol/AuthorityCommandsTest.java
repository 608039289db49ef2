package dev.latchkey.internal.redis.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class AuthorityCommandsTest {
  @Test
  void countsOnlyPrimariesThatOwnSlots() {
    String nodes =
        """
        aa 10.0.0.1:6379@16379 master,fail - 0 1 1 disconnected
        bb 10.0.0.2:6379@16379,master-2 myself,master - 0 0 4 connected 0-5460 [9->-cc]
        cc 10.0.0.3:6379@16379 master,fail? - 0 1 2 disconnected 5461
        dd 10.0.0.4:6379@16379,master-4 slave cc 0 1 2 connected
        ee 10.0.0.5:6379@16379 master - 0 1 5 connected [9-<-bb]
        """;

    assertThat(AuthorityCommands.decodeOwnNodeId(nodes)).isEqualTo("bb");
    assertThat(AuthorityCommands.decodePrimaryIds(nodes)).containsExactlyInAnyOrder("bb", "cc");
  }

  @Test
  void decodesSentinelReplies() {
    assertThat(AuthorityCommands.decodePrimaryAddress(List.of("redis-a", "6379")))
        .containsExactly("redis-a", "6379");
    assertThat(
            AuthorityCommands.decodeSentinelCount(
                List.of("name", "shop", "num-other-sentinels", "4")))
        .isEqualTo(5);
  }

  @Test
  void matchesMetadataWithTheSameEpochAndNoLowerCounter() {
    assertThat(AuthorityCommands.decodeHasMetadata(List.of("5", "9"), 5, 8)).isTrue();
    assertThat(AuthorityCommands.decodeHasMetadata(List.of("5", "7"), 5, 8)).isFalse();
    assertThat(AuthorityCommands.decodeHasMetadata(List.of("6", "9"), 5, 8)).isFalse();
    assertThat(AuthorityCommands.decodeHasMetadata(Arrays.asList(null, null), 5, 8)).isFalse();
  }
}
