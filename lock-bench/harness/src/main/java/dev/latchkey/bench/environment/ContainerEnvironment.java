package dev.latchkey.bench.environment;

import dev.latchkey.bench.load.Sample;
import dev.latchkey.bench.load.TimingConfig;
import dev.latchkey.bench.report.Variant;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;

/** Measures {@code @Locked} and {@code LockManager} with load generated inside the application. */
public final class ContainerEnvironment implements BenchmarkEnvironment {
  private final ApplicationServer server;
  private final TimingConfig timing;

  public ContainerEnvironment(ApplicationServer server, TimingConfig timing) {
    this.server = server;
    this.timing = timing;
  }

  @Override
  public Sample measureVariant(Variant variant) throws IOException, InterruptedException {
    String path =
        "/load?useAnnotation=%s&warmUpSeconds=%s&adaptiveWarmUp=%s&measurementSeconds=%s"
            .formatted(
                variant == Variant.ANNOTATION,
                timing.warmUpSeconds(),
                timing.adaptiveWarmUp(),
                timing.measurementSeconds());
    return Sample.parseOutput(
        server.sendRequest(server.createRequest(path).POST(BodyPublishers.noBody()), 200));
  }

  @Override
  public void close() {
    server.close();
  }
}
