package dev.latchkey.internal.engine;

import dev.latchkey.LockMode;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.config.LockDefaults;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.util.Scheduler;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Validates a {@link LockRequest} and applies a manager's defaults to it. Thread-safe. */
final class LockOptionsResolver {
  private final LockDefaults defaults;

  /** Consecutive requests usually have equal options, so their held locks can share one object. */
  private volatile @Nullable LockOptions lastOptions;

  LockOptionsResolver(LockDefaults defaults) {
    this.defaults = defaults;
  }

  long resolveWaitNanos(LockRequest request) {
    Duration defaultWait =
        request.getHoldAtLeast().isZero() ? defaults.waitTimeout() : Duration.ZERO;
    return Scheduler.toNanos(request.getWaitFor().orElse(defaultWait));
  }

  LockOptions resolveOptions(LockRequest request, String origin) {
    boolean shared = request.getMode() == LockMode.SHARED;
    if (shared && request.getPermits() > 1) {
      throw new IllegalArgumentException(
          "A shared lock has no limit on its holders, so it cannot have permits="
              + request.getPermits()
              + ". Remove mode=SHARED or permits.");
    }
    int maxHolders = shared ? LockOptions.UNLIMITED : request.getPermits();
    if (maxHolders != 1 && !request.getHoldAtLeast().isZero()) {
      throw new IllegalArgumentException(
          "holdAtLeast is for exclusive locks only, but this is "
              + LockOptions.describeKind(maxHolders)
              + ".");
    }
    Duration defaultMaxHold =
        request.isRenewed() ? defaults.maxHold() : ChronoUnit.FOREVER.getDuration();
    return internOptions(
        new LockOptions(
            maxHolders,
            request.isFair(),
            Scheduler.toNanos(request.getLease().orElse(defaults.lease())),
            request.isRenewed(),
            Scheduler.toNanos(request.getMaxHold().orElse(defaultMaxHold)),
            Scheduler.toNanos(request.getHoldAtLeast()),
            origin,
            request.getTemplate().orElse(LockOptions.UNNAMED_TEMPLATE)));
  }

  private LockOptions internOptions(LockOptions options) {
    LockOptions last = lastOptions;
    if (last != null && last.equals(options)) {
      return last;
    }
    lastOptions = options;
    return options;
  }
}
