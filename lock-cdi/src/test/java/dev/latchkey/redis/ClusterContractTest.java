package dev.latchkey.redis;

import static java.time.Duration.ofMinutes;

import dev.latchkey.fixtures.Cluster;
import dev.latchkey.fixtures.Deployment;
import org.junit.jupiter.api.AutoClose;

class ClusterContractTest extends Contracts.Whole {
  @AutoClose private static final Deployment REDIS = new Cluster(3, true, false, ofMinutes(1));

  @Override
  StoreTest.Store store() {
    return StoreTest.on(REDIS);
  }
}
