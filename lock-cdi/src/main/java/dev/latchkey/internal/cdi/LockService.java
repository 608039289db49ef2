package dev.latchkey.internal.cdi;

import dev.latchkey.LockManager;
import dev.latchkey.internal.cdi.method.InvocationEnvironment;
import dev.latchkey.internal.cdi.method.LockedMethod;
import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import dev.latchkey.internal.runtime.RuntimeAdapter;
import dev.latchkey.internal.scope.DefaultLockManager;
import dev.latchkey.internal.scope.ScopeStack;
import dev.latchkey.internal.scope.TransactionAdapter;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.interceptor.InvocationContext;
import jakarta.transaction.TransactionScoped;
import org.jspecify.annotations.Nullable;

/**
 * The state that an application's interceptors and managers share: its scope stack and its compiled
 * methods. It has a normal scope so that references to it are serializable. Thread-safe.
 */
@ApplicationScoped
public class LockService {
  private final LockEngineRegistry engineRegistry;
  private final LockedMethodRegistry methodRegistry;
  private final InvocationEnvironment environment;
  private final Runnable transactionHookRemoval;

  @Inject
  LockService(
      LockEngineRegistry engineRegistry,
      TransactionAdapter transactionAdapter,
      BeanManager beanManager) {
    RuntimeAdapter runtime = RuntimeAdapter.detect();
    ScopeStack scopeStack = new ScopeStack(transactionAdapter);
    this.engineRegistry = engineRegistry;
    this.methodRegistry =
        new LockedMethodRegistry(
            engineRegistry::getOrOpenEngine, engineRegistry.getPropertySource());
    this.environment = InvocationEnvironment.of(scopeStack, runtime, beanManager);
    this.transactionHookRemoval = runtime.installTransactionHook(scopeStack);
  }

  /** For the container's client proxy, which uses none of the fields. */
  @SuppressWarnings("NullAway")
  LockService() {
    this.engineRegistry = null;
    this.methodRegistry = null;
    this.environment = null;
    this.transactionHookRemoval = null;
  }

  public LockedMethodRegistry getMethodRegistry() {
    return methodRegistry;
  }

  public ScopeStack getScopeStack() {
    return environment.scopeStack();
  }

  /** Returns the programmatic API of a manager; {@code managerName} is empty for the default. */
  public LockManager createManager(String managerName) {
    return new DefaultLockManager(
        engineRegistry.getOrOpenEngine(managerName),
        environment.scopeStack(),
        environment.runtime().getEventLoopDetector());
  }

  /** Proceeds with {@code invocation} under its method's locks, if it has any. */
  public @Nullable Object invokeMethod(Class<?> beanClass, InvocationContext invocation)
      throws Exception {
    LockedMethod method =
        methodRegistry.findLockedMethod(beanClass, invocation.getMethod()).orElse(null);
    return method == null ? invocation.proceed() : method.invoke(invocation, environment);
  }

  /** Quarkus fires this event for every transaction, however it was begun. */
  void onTransactionBegin(
      @Observes(notifyObserver = Reception.IF_EXISTS) @Initialized(TransactionScoped.class)
          Object event) {
    environment.scopeStack().guardTransaction();
  }

  @PreDestroy
  void uninstallTransactionHook() {
    transactionHookRemoval.run();
  }
}
