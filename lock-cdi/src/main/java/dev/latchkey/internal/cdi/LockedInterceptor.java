package dev.latchkey.internal.cdi;

import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.validation.BeanClassValidator;
import jakarta.annotation.Priority;
import jakarta.enterprise.inject.Intercepted;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.AroundTimeout;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import org.jspecify.annotations.Nullable;

/** Acquires the lock after the security checks, and before the method's transaction begins. */
@Interceptor
@Locked(key = {})
@Priority(AbstractLockInterceptor.TRANSACTIONAL_PRIORITY - 10)
public class LockedInterceptor extends AbstractLockInterceptor {
  private static final long serialVersionUID = 1L;

  @Inject @Intercepted @Nullable Bean<?> bean;

  @AroundInvoke
  @AroundTimeout
  @Nullable Object invokeWithLock(InvocationContext invocation) throws Exception {
    if (invocation.getTarget() == null) {
      // Quarkus intercepts static methods, also in code that runs before the startup validation.
      throw new IllegalStateException(
          BeanClassValidator.formatStaticMethodError(
              invocation.getMethod().getDeclaringClass(), invocation.getMethod()));
    }
    return getLockService()
        .invokeMethod(resolveBeanClass(bean, invocation.getTarget()), invocation);
  }

  /**
   * Returns the application class of {@code target}. {@code bean} is null where Payara intercepts a
   * non-bean, such as a JAX-RS resource without a scope. For a producer, its bean class is the
   * declaring class, not the produced one.
   */
  static Class<?> resolveBeanClass(@Nullable Bean<?> bean, Object target) {
    if (bean != null && bean.getBeanClass().isInstance(target)) {
      return bean.getBeanClass();
    }
    Class<?> type = target.getClass();
    // Containers intercept through generated subclasses, which need not inherit annotations.
    while (type.isSynthetic()) {
      type = type.getSuperclass();
    }
    return type;
  }
}
