package dev.latchkey.bench.environment;

import dev.latchkey.bench.load.TimingConfig;
import dev.latchkey.bench.report.Variant;
import java.util.EnumSet;
import java.util.Set;

/** The warm-up durations for a server that receives HTTP load and runs for all repeats of a row. */
final class ServerWarmUpSchedule {
  private static final double REPEAT_WARM_UP_RATIO = 0.05;

  private final TimingConfig timing;
  private final Set<Variant> warmedUpVariants = EnumSet.noneOf(Variant.class);

  ServerWarmUpSchedule(TimingConfig timing) {
    this.timing = timing;
  }

  /** Returns the full warm-up on the first call for {@code variant}, and 5% of it afterwards. */
  double takeWarmUpSeconds(Variant variant) {
    return timing.warmUpSeconds() * (warmedUpVariants.add(variant) ? 1 : REPEAT_WARM_UP_RATIO);
  }
}
