package dev.latchkey.bench.environment;

import dev.latchkey.bench.load.Sample;
import dev.latchkey.bench.report.Variant;
import java.io.IOException;

/** The servers of one row, which are shared by all its variants and repeats. */
public interface BenchmarkEnvironment extends AutoCloseable {
  /** Starts a row's servers. */
  @FunctionalInterface
  interface Factory {
    BenchmarkEnvironment startEnvironment(RunConfig config) throws Exception;
  }

  Sample measureVariant(Variant variant) throws Exception;

  @Override
  void close() throws IOException;
}
