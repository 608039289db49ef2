package dev.latchkey.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;

/**
 * The order of interceptors. The name prefix {@code interceptorOrder} marks scenarios that need
 * Fault Tolerance and Bean Validation.
 */
@Dependent
@SuppressWarnings({"NullAway.Init", "NullAway"}) // The container injects; one check passes null.
public class InterceptorOrderScenarios extends Scenarios {
  @Inject StackedInterceptorBean stackedBean;

  public void interceptorOrderRunsAllRetriesUnderOneGrant() {
    List<Long> tokens = new ArrayList<>();
    assertThatThrownBy(
            () ->
                stackedBean.runWithRetry(
                    () -> {
                      tokens.add(context.current().token());
                      throw new ArithmeticException();
                    }))
        .isInstanceOf(ArithmeticException.class);
    assertThat(tokens).hasSize(3).containsOnly(tokens.getFirst());
  }

  public void interceptorOrderDoesNotRetryBusyKey() {
    try (LockHandle otherHandle = otherNode.acquire(LockRequest.of("unlimited-retry"))) {
      assertThatThrownBy(stackedBean::runWithUnlimitedRetry).isInstanceOf(LockBusyException.class);
    }
  }

  public void interceptorOrderExcludesLockWaitFromTimeout() {
    try (LockHandle otherHandle = otherNode.acquire(LockRequest.of("timed"))) {
      assertThatThrownBy(() -> stackedBean.runWithTimeout(() -> {}))
          .isInstanceOf(LockBusyException.class);
    }
  }

  public void interceptorOrderHoldsLockUntilTimedOutMethodReturns() {
    List<Boolean> heldStates = new ArrayList<>();
    assertThatThrownBy(
            () ->
                stackedBean.runWithTimeout(
                    () -> {
                      sleepMillis(1_000);
                      heldStates.add(context.current().isHeld());
                    }))
        .matches(thrown -> thrown.getClass().getSimpleName().equals("TimeoutException"));
    assertThat(heldStates).containsExactly(true);
    assertThat(isFree("timed")).isTrue();
  }

  public void interceptorOrderValidatesArgumentsUnderLock() {
    assertThatThrownBy(() -> stackedBean.runWithValidation("ann", -1))
        .hasMessageContaining("greater than 0");
    try (LockHandle otherHandle = otherNode.acquire(LockRequest.of("valid:ann"))) {
      assertThatThrownBy(() -> stackedBean.runWithValidation("ann", -1))
          .isInstanceOf(LockBusyException.class);
    }
    assertThatThrownBy(() -> stackedBean.runWithValidation(null, 1))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("valid:{user}");
  }
}
