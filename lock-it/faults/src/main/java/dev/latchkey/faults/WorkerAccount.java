package dev.latchkey.faults;

import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import java.util.Map;

/** The workers' ACL user. Its permissions do not affect sentinels, replicas or the fixtures. */
final class WorkerAccount {
  private static final String USERNAME = "worker";
  private static final String PASSWORD = "workers-own";

  /** The properties that authenticate as this user. */
  static final Map<String, String> SETTINGS =
      Map.of("lock.redis.username", USERNAME, "lock.redis.password", PASSWORD);

  private final RedisDeployment redis;
  private boolean infoDenied;

  /** Creates the user on every server, with all permissions. */
  WorkerAccount(RedisDeployment redis) {
    this.redis = redis;
    applyRules("on", ">" + PASSWORD, "allkeys", "allchannels", "+@all");
  }

  void setInfoDenied(boolean infoDenied) {
    if (infoDenied != this.infoDenied) {
      this.infoDenied = infoDenied;
      applyRules(infoDenied ? "-info" : "+info");
    }
  }

  private void applyRules(String... rules) {
    for (RedisServer server : redis.getServers()) {
      for (String rule : rules) {
        server.sendCommand("ACL", "SETUSER", USERNAME, rule);
      }
      // Makes the user survive a restart.
      server.sendCommand("CONFIG", "REWRITE");
    }
  }
}
