package dev.latchkey.bench;

import static dev.latchkey.bench.environment.RedisTopology.LOOPBACK;
import static dev.latchkey.bench.report.Variant.ANNOTATION;
import static dev.latchkey.bench.report.Variant.PROGRAMMATIC;

import dev.latchkey.bench.environment.AdminListingEnvironment;
import dev.latchkey.bench.environment.ApplicationServer;
import dev.latchkey.bench.environment.ContainerEnvironment;
import dev.latchkey.bench.environment.DemoHttpEnvironment;
import dev.latchkey.bench.load.KeyPattern;
import dev.latchkey.bench.load.LockKind;
import dev.latchkey.bench.load.Workload;
import dev.latchkey.bench.report.Variant;
import java.util.List;

/**
 * The group {@code wide}, which has no targets: workloads that Latchkey was not tuned for,
 * containers, the demo and the admin listing.
 */
final class ExtendedRows {
  static final List<BenchmarkRow> ROWS =
      List.of(
          BenchmarkRow.compareWithAllPeers(
              "threads-8",
              "8 threads, uncontended keys",
              Workload.of(8, KeyPattern.PRIVATE),
              LOOPBACK),
          BenchmarkRow.compareWithAllPeers(
              "threads-200",
              "200 threads, uncontended keys",
              Workload.of(200, KeyPattern.PRIVATE),
              LOOPBACK),
          BenchmarkRow.compareWithAllPeers(
              "skewed",
              "64 threads, 1,000 keys by Zipf's law",
              Workload.of(64, KeyPattern.ZIPF, LockKind.EXCLUSIVE, 5),
              LOOPBACK),
          BenchmarkRow.compareWithAllPeers(
              "long-keys",
              "64 threads, uncontended keys of 1,000 bytes",
              Workload.of(64, KeyPattern.PRIVATE_LONG),
              LOOPBACK),
          BenchmarkRow.compareWithRedisson(
                  "renewals",
                  "64 threads, with 1,000 renewals a second",
                  Workload.of(64, KeyPattern.PRIVATE).withBackgroundLocks(1_000),
                  LOOPBACK)
              .withExtraVariants(Variant.SPRING)
              .withOptionalVariants(Variant.SPRING_SPIN),
          BenchmarkRow.of(
                  "quarkus",
                  "64 threads in Quarkus, uncontended keys",
                  config ->
                      new ContainerEnvironment(
                          ApplicationServer.startQuarkus(config), config.timing()),
                  ANNOTATION,
                  PROGRAMMATIC)
              .withTimingProfile(TimingProfile.APPLICATION),
          BenchmarkRow.of(
                  "payara",
                  "64 threads in Payara, uncontended keys",
                  config ->
                      new ContainerEnvironment(
                          ApplicationServer.startPayara(config), config.timing()),
                  ANNOTATION,
                  PROGRAMMATIC)
              .withTimingProfile(TimingProfile.APPLICATION),
          BenchmarkRow.of(
                  "demo",
                  "The demo over HTTP, 16 clients",
                  DemoHttpEnvironment::new,
                  ANNOTATION,
                  Variant.UNLOCKED)
              .withTimingProfile(TimingProfile.APPLICATION),
          BenchmarkRow.of(
              "admin-small",
              "The admin listing of 100 locks",
              config -> new AdminListingEnvironment(config, 100),
              Variant.FIRST_PAGE),
          BenchmarkRow.of(
              "admin-large",
              "The admin listing of 100,000 locks",
              config -> new AdminListingEnvironment(config, 100_000),
              Variant.FIRST_PAGE,
              Variant.ALL_PAGES));

  private ExtendedRows() {}
}
