package dev.latchkey.internal.telemetry;

import java.util.function.BooleanSupplier;
import dev.latchkey.internal.util.Scheduler;
import dev.latchkey.internal.config.LockDefaults;
import dev.latchkey.internal.cdi.LockEngineRegistry;
import dev.latchkey.internal.store.StoreHealth;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/**
 * Reports UP while a call with the default wait would probably succeed on every manager with {@code health.enabled}. It is not a liveness
 * check, since restarting the application does not restore Redis. The response omits the reasons,
 * because the endpoint is unauthenticated and they contain server addresses.
 */
@Readiness
@Dependent
public class LockReadinessCheck implements HealthCheck {
  private final LockEngineRegistry engineRegistry;

  @Inject
  LockReadinessCheck(LockEngineRegistry engineRegistry) {
    this.engineRegistry = engineRegistry;
  }

  @Override
  public HealthCheckResponse call() {
    // Start all checks before waiting for any, so that they run concurrently.
    Map<String, BooleanSupplier> pendingChecks = new TreeMap<>();
    engineRegistry
        .getEngines()
        .forEach(
            (name, engine) -> {
              if (engineRegistry.findConfig(name).orElseThrow().readinessEnabled()) {
                pendingChecks.put(
                    name.isEmpty() ? "lock" : "lock.managers." + name,
                    startCheck(name));
              }
            });
    HealthCheckResponseBuilder response = HealthCheckResponse.named("latchkey").up();
    pendingChecks.forEach(
        (name, check) -> {
          boolean healthy = check.getAsBoolean();
          response.withData(name, healthy ? "UP" : "DOWN");
          if (!healthy) {
            response.down();
          }
        });
    return response.build();
  }

  private BooleanSupplier startCheck(String managerName) {
    Supplier<StoreHealth> check = engineRegistry.findAdmin(managerName).orElseThrow().startHealthCheck();
    LockDefaults defaults = engineRegistry.findConfig(managerName).orElseThrow().defaults();
    long toleratedNanos = Math.min(Scheduler.toNanos(defaults.waitTimeout()), Scheduler.toNanos(defaults.maxValidity()));
    return () -> check.get().estimatedWaitNanos() <= toleratedNanos;
  }
}
