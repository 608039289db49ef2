package dev.latchkey.demo;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;

/** The entry point of one node. */
@QuarkusMain
public final class ShopApplication {
  private ShopApplication() {}

  public static void main(String... arguments) {
    // By default, H2 binds the server of the shared database to all network interfaces.
    System.getProperties().putIfAbsent("h2.bindAddress", "127.0.0.1");
    Quarkus.run(arguments);
  }
}
