package dev.latchkey.internal.cdi;

import jakarta.inject.Inject;
import jakarta.interceptor.Interceptor;
import java.io.Serializable;

/**
 * The base class of the interceptors that use the {@link LockService}. Session-scoped beans require
 * serializable interceptors, and Payara's EJB container a constructor without parameters.
 */
@SuppressWarnings("NullAway.Init") // The container injects the field.
public abstract class AbstractLockInterceptor implements Serializable {
  /** The priority of JTA's {@code @Transactional} interceptors. */
  public static final int TRANSACTIONAL_PRIORITY = Interceptor.Priority.PLATFORM_BEFORE + 200;

  private static final long serialVersionUID = 1L;

  /** Not private, because Quarkus would then inject it by reflection. */
  @Inject LockService lockService;

  protected final LockService getLockService() {
    return lockService;
  }
}
