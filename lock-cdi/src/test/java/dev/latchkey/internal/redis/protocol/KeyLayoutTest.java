package dev.latchkey.internal.redis.protocol;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.redis.ManagerFixture;
import dev.latchkey.redis.SingleServerTestBase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Pins layout version 1, which nodes of different releases must agree on. */
class KeyLayoutTest extends SingleServerTestBase {
  private final LockManager manager = managers.connectManager(redis.getAddress());

  @Test
  void storesLockAsHashWithTtlAtPrefixedKey() {
    try (LockHandle handle = manager.acquire(LockRequest.of("order:7"))) {
      List<?> fields = (List<?>) redis.sendCommand("HGETALL", "lock:order:7");

      assertThat(fields).hasSize(2);
      assertThat((String) fields.get(0)).matches("v1:1:u:\\w+:\\d+");
      assertThat((String) fields.get(1))
          .matches("\\d{13} " + handle.token() / 1_024 + " \\d{13} \\S+");
      assertThat((Long) redis.sendCommand("PTTL", "lock:order:7")).isBetween(5_000L, 15_000L);
      assertThat(redis.sendCommand("HGET", "lock:\u0001store", "layout")).isEqualTo("1");
    }
  }

  @Test
  void readsHolderAndWaiterWrittenByAnotherRelease() {
    long expiryMillis = System.currentTimeMillis() + 60_000;
    redis.sendCommand(
        "HSET", "lock:held", "v1:1:u:abc:1", expiryMillis + " 5 1700000000000 9@web-2 Shop.order");
    redis.sendCommand(
        "ZADD", "lock:\u0001queue:awaited", 5, "v1:1:f:abc:2", -expiryMillis, "!v1:1:f:abc:2");

    assertThatThrownBy(() -> manager.acquire(createNoWaitRequest("held")))
        .hasMessageContaining("\"9@web-2 Shop.order\" since 2023-11-14T22:13:20Z");
    assertThatThrownBy(() -> manager.acquire(createNoWaitRequest("awaited")))
        .hasMessageContaining("a waiter is ahead");
  }

  @Test
  void rejectsNewerLayout() {
    redis.sendCommand("HSET", "lock:\u0001store", "layout", "2");

    assertThatThrownBy(() -> manager.acquire(KEY))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("newer layout");
  }

  @Test
  void reportsForeignKeyAsBusyWithoutModifyingIt() {
    redis.sendCommand("SET", "lock:text", "theirs");
    redis.sendCommand("HSET", "lock:hash", "theirs", "1");

    assertThat(manager.tryAcquire(LockRequest.of("text").waitFor(ofMillis(150)))).isEmpty();
    assertThat(manager.tryAcquire(LockRequest.of("hash").shared().waitFor(ofMillis(150))))
        .isEmpty();

    assertThat(redis.listKeys())
        .containsExactly("lock:hash", "lock:text")
        .allMatch(key -> redis.sendCommand("PTTL", key).equals(-1L));
    assertThat(redis.sendCommand("HGETALL", "lock:hash")).isEqualTo(List.of("theirs", "1"));
  }

  @Test
  void failsOnlyOperationWhoseKeyHasWrongType() {
    redis.sendCommand("SET", "lock:\u0001queue:k0", "not a queue");

    ManagerFixture.runConcurrently(
        100,
        i -> {
          if (i == 0) {
            assertThatThrownBy(() -> manager.acquire(createNoWaitRequest("k0")))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("WRONGTYPE");
          } else {
            assertThat(isKeyFree(manager, "k" + i)).isTrue();
          }
        });
  }
}
