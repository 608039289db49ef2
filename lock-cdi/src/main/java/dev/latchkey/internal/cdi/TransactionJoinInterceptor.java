package dev.latchkey.internal.cdi;

import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.method.LockedMethod;
import dev.latchkey.internal.cdi.result.ResultKind;
import dev.latchkey.internal.scope.ScopeStack;
import jakarta.annotation.Priority;
import jakarta.enterprise.inject.Intercepted;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.AroundTimeout;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import org.jspecify.annotations.Nullable;

/**
 * Runs just inside a locked method's {@code @Transactional}, to enlist the lock in the transaction
 * that the method runs in. The result is checked here, so that a rejected one rolls back.
 */
@Interceptor
@Locked(key = {})
@Priority(AbstractLockInterceptor.TRANSACTIONAL_PRIORITY + 10)
public class TransactionJoinInterceptor extends AbstractLockInterceptor {
  private static final long serialVersionUID = 1L;

  @Inject @Intercepted @Nullable Bean<?> bean;

  @AroundInvoke
  @AroundTimeout
  @Nullable Object joinTransaction(InvocationContext invocation) throws Exception {
    ScopeStack scopeStack = getLockService().getScopeStack();
    Object result = scopeStack.<@Nullable Object, Exception>runInTransaction(invocation::proceed);
    if (result == null || ResultKind.ofValue(result) == ResultKind.PLAIN) {
      return result;
    }
    Class<?> beanClass = LockedInterceptor.resolveBeanClass(bean, invocation.getTarget());
    LockedMethod method =
        getLockService()
            .getMethodRegistry()
            .findLockedMethod(beanClass, invocation.getMethod())
            .orElse(null);
    return method == null ? result : method.checkResult(result, scopeStack.extendCurrentScope());
  }
}
