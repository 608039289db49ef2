package dev.latchkey.it.payara;

import dev.latchkey.LockContext;
import dev.latchkey.Locked;
import jakarta.annotation.Resource;
import jakarta.ejb.Schedule;
import jakarta.ejb.Stateless;
import jakarta.ejb.Timeout;
import jakarta.ejb.Timer;
import jakarta.ejb.TimerConfig;
import jakarta.ejb.TimerService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.concurrent.CompletableFuture;

/** EJBs that the timer service calls. */
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public final class TimerEjbs {
  private TimerEjbs() {}

  /** Passes callbacks and results between timer threads and scenarios. Thread-safe. */
  @ApplicationScoped
  public static class TimerProbe {
    private final CompletableFuture<Long> scheduledToken = new CompletableFuture<>();
    private volatile Runnable callback = () -> {};

    public void setCallback(Runnable work) {
      callback = work;
    }

    public void runCallback() {
      callback.run();
    }

    public CompletableFuture<Long> getScheduledToken() {
      return scheduledToken;
    }
  }

  @Stateless
  public static class MethodAnnotatedTimer {
    @Resource TimerService timerService;
    @Inject TimerProbe timerProbe;

    public void startTimer() {
      timerService.createSingleActionTimer(0, new TimerConfig(null, false));
    }

    @Timeout
    @Locked(key = "timer")
    @SuppressWarnings("UnusedMethod") // The container calls it.
    private void handleTimeout() {
      timerProbe.runCallback();
    }
  }

  @Stateless
  @Locked(key = "timer")
  public static class ClassAnnotatedTimer {
    @Resource TimerService timerService;
    @Inject TimerProbe timerProbe;

    public void startTimer() {
      timerService.createSingleActionTimer(0, new TimerConfig(null, false));
    }

    @Timeout
    @SuppressWarnings("UnusedMethod") // The container calls it.
    private void handleTimeout() {
      timerProbe.runCallback();
    }
  }

  @Stateless
  public static class ScheduledTimer {
    @Inject TimerProbe timerProbe;
    @Inject LockContext context;

    /**
     * Uses the {@code quorum} manager, since it also fires in tests that stop Redis or count its
     * keys.
     */
    @Schedule(hour = "*", minute = "*", second = "*", persistent = false)
    @Locked(key = "schedule", manager = "quorum")
    public void handleTimeout(Timer timer) {
      timer.cancel();
      timerProbe.getScheduledToken().complete(context.current().token());
    }
  }
}
