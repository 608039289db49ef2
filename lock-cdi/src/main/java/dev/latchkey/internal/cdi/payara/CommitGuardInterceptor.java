package dev.latchkey.internal.cdi.payara;

import dev.latchkey.internal.cdi.AbstractLockInterceptor;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.Dependent;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.InvocationContext;
import jakarta.transaction.Transactional;
import org.jspecify.annotations.Nullable;

/**
 * Lets a lost lock roll back a transaction that begins further down the stack, as when a locked
 * method calls an EJB or another bean's {@code @Transactional} method. It is the portable
 * mechanism, which {@link CommitGuardExtension} enables on every runtime that loads extensions.
 * Quarkus fires an event for every transaction, and {@code PayaraTransactionHook} observes every
 * one on Payara.
 *
 * <p>{@code @Dependent} makes the subclasses part of this jar's bean archive. If the extension
 * added them, Payara 6 would put them in an archive that cannot inject this jar's beans.
 */
public abstract class CommitGuardInterceptor extends AbstractLockInterceptor {
  private static final long serialVersionUID = 1L;

  @AroundInvoke
  @Nullable Object guardTransaction(InvocationContext invocation) throws Exception {
    getLockService().getScopeStack().guardTransaction();
    return invocation.proceed();
  }

  /** For the default transaction type; the type is part of the binding. */
  @Transactional
  @Dependent
  @Priority(TRANSACTIONAL_PRIORITY + 11)
  public static class Required extends CommitGuardInterceptor {
    private static final long serialVersionUID = 1L;
  }

  /** For the other type that begins a transaction. */
  @Transactional(Transactional.TxType.REQUIRES_NEW)
  @Dependent
  @Priority(TRANSACTIONAL_PRIORITY + 11)
  public static class RequiresNew extends CommitGuardInterceptor {
    private static final long serialVersionUID = 1L;
  }

  /** For session beans, whose container has begun any transaction before interceptors run. */
  @CommitGuarded
  @Dependent
  @Priority(TRANSACTIONAL_PRIORITY + 11)
  public static class Ejb extends CommitGuardInterceptor {
    private static final long serialVersionUID = 1L;
  }
}
