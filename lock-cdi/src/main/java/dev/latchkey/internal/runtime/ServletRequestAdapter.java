package dev.latchkey.internal.runtime;

import dev.latchkey.internal.scope.ScopeStack;
import jakarta.interceptor.InvocationContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.annotation.WebListener;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the lock of a method that calls {@code startAsync()} until the request completes. The
 * listener tracks each thread's request, since a method can also obtain it by injection.
 */
@WebListener
public class ServletRequestAdapter implements ServletRequestListener {
  private static final ThreadLocal<@Nullable ServletRequest> CURRENT_REQUEST = new ThreadLocal<>();

  @Override
  public void requestInitialized(ServletRequestEvent event) {
    CURRENT_REQUEST.set(event.getServletRequest());
  }

  @Override
  public void requestDestroyed(ServletRequestEvent event) {
    CURRENT_REQUEST.remove();
  }

  /**
   * Proceeds with {@code invocation}, whose scope must be the innermost one in {@code scopeStack}.
   */
  static @Nullable Object proceedAndHoldIfAsync(InvocationContext invocation, ScopeStack scopeStack)
      throws Exception {
    ServletRequest request = findRequest(invocation);
    if (request == null || isAsyncStarted(request)) {
      return invocation.proceed();
    }
    try {
      return invocation.proceed();
    } finally {
      if (isAsyncStarted(request)) {
        scopeStack.extendCurrentScope().holdUntil(observeCompletion(request));
      }
    }
  }

  /** The arguments matter where a {@code metadata-complete} descriptor disables the listener. */
  private static @Nullable ServletRequest findRequest(InvocationContext invocation) {
    ServletRequest currentRequest = CURRENT_REQUEST.get();
    // A timer's invocation has null instead of an empty array.
    Object[] arguments = currentRequest == null ? invocation.getParameters() : null;
    if (arguments != null) {
      for (Object argument : arguments) {
        if (argument instanceof ServletRequest request) {
          return request;
        }
      }
    }
    return currentRequest;
  }

  private static boolean isAsyncStarted(ServletRequest request) {
    try {
      return request.isAsyncStarted();
    } catch (IllegalStateException requestRecycled) {
      return false;
    }
  }

  private static CompletableFuture<Boolean> observeCompletion(ServletRequest request) {
    CompletableFuture<Boolean> completion = new CompletableFuture<>();
    try {
      request.getAsyncContext().addListener(new CompletionListener(completion));
    } catch (IllegalStateException alreadyCompleted) {
      completion.complete(true);
    }
    return completion;
  }

  /** The container calls {@code onComplete} after a timeout or an error too. */
  private static final class CompletionListener implements AsyncListener {
    private final CompletableFuture<Boolean> completion;
    private volatile boolean failed;

    CompletionListener(CompletableFuture<Boolean> completion) {
      this.completion = completion;
    }

    @Override
    public void onComplete(AsyncEvent event) {
      if (failed) {
        // A failure, so that holdAtLeast does not apply.
        completion.cancel(false);
      } else {
        completion.complete(true);
      }
    }

    @Override
    public void onTimeout(AsyncEvent event) {
      failed = true;
    }

    @Override
    public void onError(AsyncEvent event) {
      failed = true;
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
      // A new asynchronous cycle drops the listeners of the previous one.
      event.getAsyncContext().addListener(this);
    }
  }
}
