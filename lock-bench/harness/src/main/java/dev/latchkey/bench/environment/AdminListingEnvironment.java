package dev.latchkey.bench.environment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.latchkey.bench.forked.LockHolderMain;
import dev.latchkey.bench.load.Sample;
import dev.latchkey.bench.load.TimingConfig;
import dev.latchkey.bench.report.Variant;
import dev.latchkey.fixtures.ChildProcess;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Measures {@code GET /admin/locks} on Quarkus, while another process holds the listed locks. */
public final class AdminListingEnvironment implements BenchmarkEnvironment {
  private static final Gson GSON = new Gson();

  record ListedLock(String key) {}

  record Page(List<ListedLock> locks, @Nullable String next) {}

  private final ApplicationServer server;
  private final ChildProcess holderProcess;
  private final int lockCount;
  private final TimingConfig timing;
  private final ServerWarmUpSchedule warmUpSchedule;

  public AdminListingEnvironment(RunConfig config, int lockCount) throws IOException {
    this.lockCount = lockCount;
    timing = config.timing();
    warmUpSchedule = new ServerWarmUpSchedule(timing);
    server = ApplicationServer.startQuarkus(config);
    holderProcess =
        ChildProcess.startMainClass(LockHolderMain.class, server.getRedisAddress(), "" + lockCount);
    holderProcess.awaitOutput(LockHolderMain.READY_MESSAGE);
  }

  @Override
  public Sample measureVariant(Variant variant) throws IOException, InterruptedException {
    // Both variants run the same server code, so FIRST_PAGE also warms up ALL_PAGES.
    measureListings(Variant.FIRST_PAGE, warmUpSchedule.takeWarmUpSeconds(Variant.FIRST_PAGE));
    return measureListings(variant, timing.measurementSeconds());
  }

  @Override
  public void close() {
    holderProcess.close();
    server.close();
  }

  /** Repeats the listing for {@code seconds}. It always completes the listing in progress. */
  private Sample measureListings(Variant variant, double seconds)
      throws IOException, InterruptedException {
    Histogram latenciesNanos = new Histogram(2);
    long startNanos = System.nanoTime();
    long nowNanos = startNanos;
    do {
      long listingStartNanos = nowNanos;
      if (variant == Variant.ALL_PAGES) {
        listLocks(1_000, lockCount);
      } else {
        listLocks(100, 100);
      }
      nowNanos = System.nanoTime();
      latenciesNanos.recordValue(nowNanos - listingStartNanos);
    } while (nowNanos - startNanos < seconds * 1e9);
    return Sample.of(latenciesNanos, nowNanos - startNanos);
  }

  private void listLocks(int pageSize, int expectedCount) throws IOException, InterruptedException {
    Set<ListedLock> listedLocks = new HashSet<>();
    String cursor = "";
    while (listedLocks.size() < expectedCount) {
      if (cursor == null) {
        throw new IllegalStateException(
            "The listing ended after " + listedLocks.size() + " of " + lockCount + " locks.");
      }
      String path =
          "/admin/locks?limit="
              + pageSize
              + (cursor.isEmpty() ? "" : "&cursor=" + URLEncoder.encode(cursor, UTF_8));
      Page page =
          GSON.fromJson(server.sendRequest(server.createAdminRequest(path), 200), Page.class);
      listedLocks.addAll(page.locks());
      cursor = page.next();
    }
  }
}
