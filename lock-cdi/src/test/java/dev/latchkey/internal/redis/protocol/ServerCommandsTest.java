package dev.latchkey.internal.redis.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.redis.transport.TransportException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServerCommandsTest {
  private final TransportException denied = new TransportException(ErrorCode.PERMISSION_DENIED);

  @Test
  void decodesOwnedSlotsWithoutMigratingOnes() {
    String clusterNodes =
        """
        aa 127.0.0.1:1@2 master - 0 0 1 connected 100-200
        bb 127.0.0.1:3@4 myself,master - 0 0 2 connected 0-2 7 [2->-aa] [150-<-aa]
        """;

    assertThat(ServerCommands.decodeOwnedSlots(clusterNodes).stream()).containsExactly(0, 1, 7);
  }

  @Test
  void detectsSlotEnforcementAndThrowsOtherErrors() {
    assertThat(ServerCommands.decodeEnforcesSlots(0L)).isFalse();
    assertThat(ServerCommands.decodeEnforcesSlots(new TransportException(ErrorCode.CROSS_SLOT)))
        .isTrue();
    assertThatThrownBy(() -> ServerCommands.decodeEnforcesSlots(denied)).hasCause(denied);
  }

  @Test
  void ignoresBackupToolInReplicationInfo() {
    assertThat(ServerCommands.decodeHasOnlineReplica("slave0:port=6380,state=online")).isTrue();
    assertThat(ServerCommands.decodeHasOnlineReplica("slave0:port=0,state=online")).isFalse();
    assertThat(ServerCommands.decodeHasOnlineReplica(denied)).isFalse();
  }

  @Test
  void decodesOnlyLocksAndQueuesFromScan() {
    Object reply = List.of("17", List.of("lock:a", "lock:\u0001store", "lock:\u0001{3}queue:b"));

    assertThat(ScanCommands.decodeScan(new KeyLayout("lock:", true), reply))
        .isEqualTo(
            new ScanCommands.ScanReply(
                "17",
                List.of(
                    new KeyLayout.ScannedKey("lock:a", "a", false),
                    new KeyLayout.ScannedKey("lock:\u0001{3}queue:b", "b", true))));
  }
}
