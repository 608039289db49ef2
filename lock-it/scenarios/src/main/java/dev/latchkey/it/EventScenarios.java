package dev.latchkey.it;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.latchkey.LockHandle;
import dev.latchkey.LockKey;
import dev.latchkey.LockLostEvent;
import dev.latchkey.LockLostException;
import dev.latchkey.LockRequest;
import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.concurrent.atomic.AtomicLong;

/** Delivery of {@link LockLostEvent}. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class EventScenarios extends Scenarios {
  @Inject LossObservers observers;
  @Inject ShortHoldBean shortHoldBean;

  /** Holds a lock whose {@code maxHold} expires during the call. */
  @ApplicationScoped
  public static class ShortHoldBean {
    @Locked(key = "event:{name}", maxHold = "200ms")
    public void runLocked(@LockKey("name") String name, Runnable work) {
      work.run();
    }
  }

  public void lossEventReachesSynchronousAndAsynchronousObservers() {
    AtomicLong token = new AtomicLong();
    Runnable work =
        () -> {
          token.set(context.current().token());
          awaitLoss();
        };

    assertThatExceptionOfType(LockLostException.class)
        .isThrownBy(() -> shortHoldBean.runLocked("normal", work));

    LockLostEvent expected =
        new LockLostEvent(
            "",
            "event:normal",
            "event:{name}",
            ShortHoldBean.class.getName() + ".runLocked",
            token.get(),
            "it reached its maximum hold of 200ms.");
    assertThat(observers.getSignal("sync normal"))
        .succeedsWithin(ofSeconds(20))
        .isEqualTo(expected);
    assertThat(observers.getSignal("async event:normal"))
        .succeedsWithin(ofSeconds(20))
        .isEqualTo(expected);
  }

  public void blockingOrThrowingObserverDoesNotDelayLocks() {
    try {
      for (String behavior : new String[] {"blocks", "throws"}) {
        LockRequest request = LockRequest.of("event:" + behavior);
        try (LockHandle handle = otherNode.acquire(request.maxHold(ofMillis(10)))) {
          assertThat(observers.getSignal("sync " + behavior))
              .succeedsWithin(ofSeconds(20))
              .extracting(LockLostEvent::manager)
              .isEqualTo("observer");
          assertThat(observers.getSignal("async event:" + behavior)).succeedsWithin(ofSeconds(20));
          assertThat(handle.whenLost()).succeedsWithin(ofSeconds(20));
        }
        assertThat(otherNode.call(request, LockHandle::isHeld)).isTrue();
      }
    } finally {
      observers.getSignal("unblock").complete(null);
    }
  }
}
