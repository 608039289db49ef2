package dev.latchkey.internal.cdi.method;

import dev.latchkey.internal.runtime.RuntimeAdapter;
import dev.latchkey.internal.scope.AsyncLockExecutor;
import dev.latchkey.internal.scope.BlockingLockExecutor;
import dev.latchkey.internal.scope.ScopeStack;
import jakarta.enterprise.inject.spi.BeanManager;
import java.util.concurrent.Executor;

/** The application-wide objects with which a {@link LockedMethod} is invoked. */
public record InvocationEnvironment(
    ScopeStack scopeStack,
    BlockingLockExecutor blockingExecutor,
    AsyncLockExecutor asyncExecutor,
    RuntimeAdapter runtime,
    BeanManager beanManager) {
  /** Returns an environment whose executors open their scopes on {@code scopeStack}. */
  public static InvocationEnvironment of(
      ScopeStack scopeStack, RuntimeAdapter runtime, BeanManager beanManager) {
    return new InvocationEnvironment(
        scopeStack,
        new BlockingLockExecutor(scopeStack, runtime.getEventLoopDetector()),
        new AsyncLockExecutor(scopeStack, runtime.getEventLoopDetector()),
        runtime,
        beanManager);
  }

  Executor captureContext() {
    return runtime.captureContext(beanManager);
  }
}
