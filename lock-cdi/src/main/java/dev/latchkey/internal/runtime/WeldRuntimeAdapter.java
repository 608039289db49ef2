package dev.latchkey.internal.runtime;

import dev.latchkey.internal.scope.ScopeStack;
import jakarta.enterprise.inject.spi.BeanManager;
import java.util.concurrent.Executor;

/** Payara, and the other runtimes whose CDI container is Weld. */
final class WeldRuntimeAdapter extends RuntimeAdapter {
  /** No API reports a failed startup, but Payara then stops the WAR from inside its start. */
  @Override
  public boolean isAbortingStartup() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(WeldRuntimeAdapter::isWebContextStart));
  }

  @Override
  public Runnable installTransactionHook(ScopeStack scopeStack) {
    PayaraTransactionHook hook = PayaraTransactionHook.installIfPayara(scopeStack);
    return hook == null ? super.installTransactionHook(scopeStack) : hook::uninstall;
  }

  @Override
  Executor captureRequestContext(BeanManager beanManager) {
    return WeldRequestContextPropagator.captureContext(beanManager);
  }

  private static boolean isWebContextStart(StackWalker.StackFrame frame) {
    return frame.getClassName().equals("org.apache.catalina.core.StandardContext")
        && frame.getMethodName().equals("start");
  }
}
