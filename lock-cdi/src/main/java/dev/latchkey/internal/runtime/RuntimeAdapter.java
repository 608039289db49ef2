package dev.latchkey.internal.runtime;

import static dev.latchkey.internal.util.ClassPath.hasClass;

import dev.latchkey.internal.scope.ScopeStack;
import dev.latchkey.internal.util.EventLoopDetector;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.interceptor.InvocationContext;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Everything that differs between runtimes. This class is the plain adapter, for code outside a
 * container or in one that is neither Quarkus nor Weld. Stateless.
 *
 * <p>{@link #detect} and {@link #getEventLoopDetector} must work with no Jakarta class present.
 */
@SuppressWarnings("ClassInitializationDeadlock") // Only this initializer loads the subclasses.
public sealed class RuntimeAdapter permits QuarkusRuntimeAdapter, WeldRuntimeAdapter {
  private static final RuntimeAdapter DETECTED = createAdapter();

  RuntimeAdapter() {}

  /** Returns the adapter for this class loader's runtime, which is detected once. */
  public static RuntimeAdapter detect() {
    return DETECTED;
  }

  private static RuntimeAdapter createAdapter() {
    // Not a class of ArC's own jar, which a WAR may contain for its annotations.
    if (hasClass("io.quarkus.arc.runtime.ArcRecorder")) {
      return new QuarkusRuntimeAdapter();
    }
    return hasClass("org.jboss.weld.context.WeldAlterableContext")
        ? new WeldRuntimeAdapter()
        : new RuntimeAdapter();
  }

  public final EventLoopDetector getEventLoopDetector() {
    return VertxEventLoop.DETECTOR;
  }

  /**
   * Returns an executor that runs tasks with this thread's request context, Vert.x context, MDC and
   * trace: on its event loop if it is one, and otherwise never on an event loop.
   */
  public final Executor captureContext(BeanManager beanManager) {
    return CallerContextPropagator.captureContext(this, beanManager);
  }

  /**
   * Proceeds with a blocking {@code invocation}. If it starts asynchronous servlet processing, the
   * innermost scope in {@code scopeStack} is extended until the request completes.
   */
  public final @Nullable Object proceedBlocking(InvocationContext invocation, ScopeStack scopeStack)
      throws Exception {
    return OptionalLibraries.HAS_SERVLET_API
        ? ServletRequestAdapter.proceedAndHoldIfAsync(invocation, scopeStack)
        : invocation.proceed();
  }

  /** Returns whether the application's build has indexed its locked classes. */
  public boolean hasBuildTimeIndex() {
    return false;
  }

  /** Returns whether the runtime was launched in its dev or test mode, whatever its profile. */
  public boolean isDevOrTestMode() {
    return false;
  }

  /** Returns whether a bean's call on {@code this} passes through its interceptors. */
  public boolean interceptsSelfInvocation() {
    return false;
  }

  /** Returns whether a class-level interceptor binding applies to private observer methods. */
  public boolean interceptsPrivateObservers() {
    return true;
  }

  /** Returns whether every intercepted servlet, endpoint and JAX-RS sub-resource is a CDI bean. */
  public boolean createsComponentsAsBeans() {
    return false;
  }

  /**
   * Returns whether the OpenTelemetry API is present and the runtime's SDK is enabled. A runtime
   * with telemetry disabled still supplies an SDK, which builds and discards every span.
   *
   * @param properties looks up a configuration property by name
   */
  public final boolean isOpenTelemetryEnabled(Function<String, Optional<String>> properties) {
    return !Boolean.parseBoolean(readSdkDisabledProperty(properties).strip())
        && hasClass("io.opentelemetry.api.OpenTelemetry");
  }

  /** Returns whether the server is stopping the application, on this thread, during its startup. */
  public boolean isAbortingStartup() {
    return false;
  }

  /**
   * Guards the transactions that begin under a scope of {@code scopeStack}, on a runtime that fires
   * no event for them.
   *
   * @return the action that uninstalls the hook
   */
  public Runnable installTransactionHook(ScopeStack scopeStack) {
    return () -> {};
  }

  /** MicroProfile Telemetry is disabled by default. */
  String readSdkDisabledProperty(Function<String, Optional<String>> properties) {
    return properties.apply("otel.sdk.disabled").orElse("true");
  }

  /** Returns an executor that activates this thread's CDI request context. */
  Executor captureRequestContext(BeanManager beanManager) {
    return Runnable::run;
  }

  /** Returns an executor that activates this thread's Jakarta EE component context. */
  Executor captureComponentContext() {
    return OptionalLibraries.HAS_JAKARTA_CONCURRENCY
        ? JakartaContextPropagator.captureContext()
        : Runnable::run;
  }
}
