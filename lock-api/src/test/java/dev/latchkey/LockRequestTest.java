package dev.latchkey;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Collections;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LockRequestTest {
  @Test
  void preservesTemplateAndRejectsBlankOrOversizedOne() {
    LockRequest request = LockRequest.of("order:7");
    assertThat(request.getTemplate()).isEmpty();
    assertThat(request.template("order:{id}").fair().shared().waitForever().getTemplate())
        .contains("order:{id}");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> request.template(" "))
        .withMessageContaining("blank");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> request.template("x".repeat(1_025)))
        .withMessageContaining("1024");
  }

  @Test
  void sortsAndDeduplicatesKeys() {
    assertThat(LockRequest.of("b", "a", "b").getKeys()).containsExactly("a", "b");
  }

  @Test
  void settingAnOptionDoesNotModifyTheOriginal() {
    LockRequest original = LockRequest.of("k");

    LockRequest modified = original.waitFor(ofSeconds(1)).lease(ofSeconds(2)).fair();

    assertThat(original.getWaitFor()).isEmpty();
    assertThat(modified.getWaitFor()).contains(ofSeconds(1));
    assertThat(modified.getLease()).contains(ofSeconds(2));
  }

  @Test
  void limitsKeyLengthInBytes() {
    assertThat(LockRequest.of("ü".repeat(512)).getKeys()).hasSize(1);
    assertThatThrownBy(() -> LockRequest.of("ü".repeat(512) + "x"))
        .hasMessageContaining("1024 bytes");
  }

  @Test
  void limitsDistinctKeyCount() {
    assertThat(LockRequest.of(Collections.nCopies(20_000, "k")).getKeys()).hasSize(1);
    assertThatThrownBy(
            () -> LockRequest.of(IntStream.rangeClosed(0, 10_000).mapToObj(i -> "k" + i).toList()))
        .hasMessageContaining("at most 10000 keys");
  }

  @Test
  void rejectsInvalidKeysAndDurations() {
    assertThatIllegalArgumentException().isThrownBy(() -> LockRequest.of());
    assertThatIllegalArgumentException().isThrownBy(() -> LockRequest.of("a", ""));
    assertThatIllegalArgumentException().isThrownBy(() -> LockRequest.of("a", null));
    assertThatIllegalArgumentException().isThrownBy(() -> LockRequest.of("🔑".substring(0, 1)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LockRequest.of("k").waitFor(ofMillis(-1)));
    assertThatIllegalArgumentException().isThrownBy(() -> LockRequest.of("k").lease(Duration.ZERO));
  }
}
