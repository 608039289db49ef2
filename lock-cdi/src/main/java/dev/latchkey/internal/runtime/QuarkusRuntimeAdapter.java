package dev.latchkey.internal.runtime;

import jakarta.enterprise.inject.spi.BeanManager;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Quarkus, whose CDI container is ArC. */
final class QuarkusRuntimeAdapter extends RuntimeAdapter {
  @Override
  public boolean hasBuildTimeIndex() {
    return true;
  }

  /**
   * Excludes remote dev mode, which runs a packaged application. Uses reflection, so that this
   * module compiles without {@code quarkus-core}.
   */
  @Override
  public boolean isDevOrTestMode() {
    try {
      Class<?> type = Class.forName("io.quarkus.runtime.LaunchMode");
      Object launchMode = type.getMethod("current").invoke(null);
      return (boolean) type.getMethod("isDevOrTest").invoke(launchMode)
          && !Boolean.parseBoolean(System.getenv("QUARKUS_LAUNCH_DEVMODE"));
    } catch (ReflectiveOperationException unavailable) {
      return false; // The production defaults are safe in every launch mode.
    }
  }

  @Override
  public boolean interceptsSelfInvocation() {
    return true;
  }

  @Override
  public boolean interceptsPrivateObservers() {
    return false;
  }

  @Override
  public boolean createsComponentsAsBeans() {
    return true;
  }

  @Override
  Executor captureRequestContext(BeanManager beanManager) {
    return ArcRequestContextPropagator.captureContext();
  }

  /** Quarkus has no component context, even if the Jakarta Concurrency API is present. */
  @Override
  Executor captureComponentContext() {
    return Runnable::run;
  }

  @Override
  String readSdkDisabledProperty(Function<String, Optional<String>> properties) {
    return properties.apply("quarkus.otel.sdk.disabled").orElse("false");
  }
}
