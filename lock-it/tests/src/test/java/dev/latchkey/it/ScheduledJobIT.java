package dev.latchkey.it;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.fixtures.RedisServer;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A scheduled method with {@code holdAtLeast} on two Quarkus nodes. */
class ScheduledJobIT {
  private static final long PERIOD_MILLIS = 3_000;

  @AutoClose private final RedisServer redis = new RedisServer();

  @Test
  void jobScheduledOnTwoNodesRunsOncePerPeriod() {
    Map<String, String> environment =
        ApplicationProcess.createEnvironment(redis, "IT_CRON", "0/3 * * * * ?");
    try (ApplicationProcess firstNode =
            ApplicationProcess.start(ContainerType.QUARKUS, environment);
        ApplicationProcess secondNode =
            ApplicationProcess.start(ContainerType.QUARKUS, environment)) {
      long firstPeriod = System.currentTimeMillis() / PERIOD_MILLIS + 1;
      Supplier<List<Long>> periods =
          () ->
              Pattern.compile("job ran at (\\d+)\n")
                  .matcher(firstNode.process().getOutput() + secondNode.process().getOutput())
                  .results()
                  .map(match -> Long.parseLong(match.group(1)) / PERIOD_MILLIS)
                  .filter(period -> period >= firstPeriod)
                  .toList();
      long busyRepliesBefore = redis.readInfoField("cmdstat_hrandfield");

      await().atMost(ofSeconds(60)).until(() -> periods.get().size() >= 4);

      assertThat(periods.get()).doesNotHaveDuplicates();
      assertThat(redis.readInfoField("cmdstat_hrandfield"))
          .as("busy replies to the node that did not run the job")
          .isGreaterThanOrEqualTo(busyRepliesBefore + 3);
    }
  }
}
