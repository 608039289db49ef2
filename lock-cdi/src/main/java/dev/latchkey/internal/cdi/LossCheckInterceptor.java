package dev.latchkey.internal.cdi;

import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.method.LockedMethod;
import jakarta.annotation.Priority;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.AroundTimeout;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The innermost interceptor, which keeps a method from starting once its lock is lost. The
 * interceptors between {@link LockedInterceptor} and this one may delay or repeat the invocation,
 * as {@code @Transactional}, {@code @Bulkhead} and {@code @Retry} do.
 */
@Interceptor
@Locked(key = {})
@Priority(LossCheckInterceptor.INNERMOST_PRIORITY)
public class LossCheckInterceptor implements Serializable {
  /** Not the maximum, which overflows in a container that compares priorities by subtraction. */
  static final int INNERMOST_PRIORITY = Integer.MAX_VALUE / 2;

  private static final long serialVersionUID = 1L;

  @AroundInvoke
  @AroundTimeout
  @Nullable Object proceedUnlessLost(InvocationContext invocation) throws Exception {
    LockedMethod.ensureNotLost(invocation);
    return invocation.proceed();
  }
}
