package dev.latchkey.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.admin.ProblemException.Problem;
import dev.latchkey.internal.store.StoreException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProblemExceptionTest {
  @Test
  void mapsUnexpectedExceptionTo500WithoutItsMessage() {
    Problem problem =
        ProblemException.of(StoreException.of(new IllegalStateException("secret"))).toProblem();

    assertThat(problem.status()).isEqualTo(500);
    assertThat(problem.type()).isEqualTo("urn:latchkey:internal-error");
    assertThat(problem.toString())
        .contains("IllegalStateException")
        .doesNotContain("secret", "unavailable");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "INTERNAL_ERROR")
  void mapsStoreFailureTo503(StoreException.Kind kind) {
    assertThat(ProblemException.of(new StoreException(kind, "reason")).toProblem())
        .isEqualTo(
            new Problem(
                "urn:latchkey:unavailable", "The lock store is unavailable.", 503, "reason"));
  }
}
