package dev.latchkey.demo.driver;

import dev.latchkey.fixtures.ChildProcess;
import java.util.Map;
import java.util.stream.Collectors;

/** A shop node that runs as a child process of this program. */
final class ShopNode extends ShopClient {
  private final ChildProcess process;

  ShopNode(int nodeNumber, int port, ChildProcess process) {
    super(nodeNumber, port);
    this.process = process;
  }

  ChildProcess getProcess() {
    return process;
  }

  /** Throws with the node's Latchkey log lines if a locked route returns 503. */
  void verifyRedisAvailable() {
    if (postJson("/vouchers/0/orders", "probe", Map.of()).status() == 503) {
      throw new IllegalStateException(
          getName()
              + " cannot use Redis.\n"
              + process
                  .getOutput()
                  .lines()
                  .filter(line -> line.contains("dev.latchkey"))
                  .collect(Collectors.joining("\n")));
    }
  }
}
