package dev.latchkey.bench;

import static dev.latchkey.bench.report.Variant.JEDIS;
import static dev.latchkey.bench.report.Variant.REDISSON;
import static dev.latchkey.bench.report.Variant.REDISSON_ASYNC;
import static dev.latchkey.bench.report.Variant.SPRING;
import static dev.latchkey.bench.report.Variant.SPRING_SPIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.bench.report.Variant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowCatalogTest {
  @Test
  void usesPeersOfRowAsBaselinesOfBestPeerTarget() {
    assertThat(getBaselines("hot-key")).containsExactly(REDISSON, SPRING, SPRING_SPIN, JEDIS);
    assertThat(getBaselines("thousand"))
        .containsExactly(REDISSON, REDISSON_ASYNC, SPRING, SPRING_SPIN, JEDIS);
  }

  @Test
  void preservesExplicitBaseline() {
    assertThat(getBaselines("own-keys")).containsExactly(REDISSON);
  }

  @Test
  void rejectsUnknownRowName() {
    assertThatThrownBy(() -> RowCatalog.findRows("hot-keys"))
        .hasMessageContainingAll("\"hot-keys\"", "table: single");
  }

  private static List<Variant> getBaselines(String rowName) {
    return RowCatalog.findRows(rowName).getFirst().targets().getFirst().baselines();
  }
}
