package dev.latchkey.it;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.Locked;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InterceptorBinding;
import jakarta.interceptor.InvocationContext;
import jakarta.transaction.Transactional;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.microprofile.faulttolerance.Asynchronous;
import org.eclipse.microprofile.faulttolerance.Bulkhead;
import org.eclipse.microprofile.faulttolerance.Retry;

/**
 * A lock that is lost while an inner interceptor delays or repeats the call. The scenarios whose
 * names start with {@code interceptorOrder} require Fault Tolerance.
 */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the field.
public class LossBeforeBodyScenarios extends Scenarios {
  @Inject ExpiringLockBean bean;

  public void lossAfterTransactionBeginPreventsBody() {
    AtomicInteger bodyCount = new AtomicInteger();

    assertThatThrownBy(() -> bean.runInTransaction(this::awaitLoss, bodyCount::incrementAndGet))
        .isInstanceOf(LockLostException.class);

    assertThat(bodyCount).hasValue(0);
  }

  public void interceptorOrderStartsNoRetryAfterLoss() {
    AtomicInteger attemptCount = new AtomicInteger();
    Runnable failingBody =
        () -> {
          if (attemptCount.incrementAndGet() == 2) {
            awaitLoss();
          }
          throw new ArithmeticException();
        };

    Throwable thrown = catchThrowable(() -> bean.runWithRetries(failingBody));

    assertThat(attemptCount).hasValue(2);
    assertThat(thrown).isInstanceOf(LockLostException.class);
  }

  public void interceptorOrderStartsNoQueuedAsyncCallAfterLoss() {
    CompletableFuture<Boolean> firstStarted = new CompletableFuture<>();
    CompletableFuture<LockHandle> queuedHandle = new CompletableFuture<>();
    AtomicInteger queuedBodyCount = new AtomicInteger();
    // The first call occupies the bulkhead until the second has lost its lock.
    bean.runInBulkhead(
        () -> {},
        "first",
        () -> {
          firstStarted.complete(true);
          assertThat(queuedHandle.thenCompose(LockHandle::whenLost)).succeedsWithin(ofSeconds(20));
        });
    assertThat(firstStarted).succeedsWithin(ofSeconds(20));

    CompletionStage<Boolean> queuedCall =
        bean.runInBulkhead(
            () -> queuedHandle.complete(context.current()),
            "queued",
            queuedBodyCount::incrementAndGet);

    assertThat(queuedCall)
        .failsWithin(ofSeconds(30))
        .withThrowableThat()
        .withCauseInstanceOf(LockLostException.class);
    assertThat(queuedHandle).isCompleted();
    assertThat(queuedBodyCount).hasValue(0);
  }

  /** Locked methods whose lease is not renewed. */
  @ApplicationScoped
  public static class ExpiringLockBean {
    @Locked(key = "before-body:transaction", lease = "400ms", renew = false)
    @Transactional
    @RunsCallback
    public void runInTransaction(Runnable interceptorCallback, Runnable body) {
      body.run();
    }

    @Locked(key = "before-body:retry", lease = "2s", renew = false)
    @Retry(maxRetries = 4, jitter = 0)
    public void runWithRetries(Runnable body) {
      body.run();
    }

    @Locked(key = "before-body:{1}", lease = "2s", renew = false)
    @Asynchronous
    @Bulkhead(value = 1, waitingTaskQueue = 1)
    @RunsCallback
    public CompletionStage<Boolean> runInBulkhead(
        Runnable interceptorCallback, String key, Runnable body) {
      body.run();
      return CompletableFuture.completedFuture(true);
    }
  }

  /** Binds {@link CallbackInterceptor}. */
  @InterceptorBinding
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.METHOD, ElementType.TYPE})
  public @interface RunsCallback {}

  /** Runs a call's first argument, inside {@code @Transactional} and outside Fault Tolerance. */
  @Interceptor
  @RunsCallback
  @Priority(Interceptor.Priority.PLATFORM_BEFORE + 201)
  public static class CallbackInterceptor {
    @AroundInvoke
    Object runCallback(InvocationContext invocation) throws Exception {
      ((Runnable) invocation.getParameters()[0]).run();
      return invocation.proceed();
    }
  }
}
