package dev.latchkey.bench.environment;

import com.google.gson.Gson;
import com.google.gson.JsonParser;
import dev.latchkey.bench.load.CycleRunner;
import dev.latchkey.bench.load.CycleSampler;
import dev.latchkey.bench.load.Sample;
import dev.latchkey.bench.load.TimingConfig;
import dev.latchkey.bench.report.Variant;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Measures the demo application's locked and unlocked order endpoints over HTTP. Each request
 * orders a voucher for a new user.
 */
public final class DemoHttpEnvironment implements BenchmarkEnvironment {
  private static final int CLIENT_COUNT = 16;
  private static final Gson GSON = new Gson();

  private final ApplicationServer server;
  private final TimingConfig timing;
  private final ServerWarmUpSchedule warmUpSchedule;
  private final AtomicLong lastUserId = new AtomicLong();

  public DemoHttpEnvironment(RunConfig config) throws IOException {
    server = ApplicationServer.startQuarkus(config, "quarkus-demo");
    timing = config.timing();
    warmUpSchedule = new ServerWarmUpSchedule(timing);
  }

  @Override
  public Sample measureVariant(Variant variant) throws IOException, InterruptedException {
    CycleRunner runner = new CycleRunner();
    try {
      for (int i = 0; i < CLIENT_COUNT; i++) {
        // One voucher per client, or contention on its database row would dominate the result.
        String path =
            "/vouchers/"
                + createVoucher()
                + (variant == Variant.UNLOCKED ? "/unlocked-orders" : "/orders");
        runner.startCaller(Thread.ofPlatform().daemon(), () -> postJson(path, Map.of()));
      }
      runner.runForSeconds(warmUpSchedule.takeWarmUpSeconds(variant));
      return CycleSampler.measureCycles(runner, timing.measurementSeconds(), List.of());
    } finally {
      runner.stopCallers();
    }
  }

  @Override
  public void close() {
    server.close();
  }

  /** Returns the new voucher's ID. */
  private long createVoucher() throws IOException, InterruptedException {
    Instant now = Instant.now();
    Map<String, Object> voucher =
        Map.of(
            "stock", 100_000_000,
            "beginsAt", now.minusSeconds(60).toString(),
            "endsAt", now.plus(Duration.ofDays(1)).toString());
    return JsonParser.parseString(postJson("/vouchers", voucher))
        .getAsJsonObject()
        .get("id")
        .getAsLong();
  }

  private String postJson(String path, Map<String, Object> body)
      throws IOException, InterruptedException {
    return server.sendRequest(
        server
            .createRequest(path)
            .header("X-User-Id", "user" + lastUserId.incrementAndGet())
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofString(GSON.toJson(body))),
        201);
  }
}
