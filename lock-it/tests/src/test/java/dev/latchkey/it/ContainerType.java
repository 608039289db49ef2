package dev.latchkey.it;

import dev.latchkey.fixtures.PayaraLauncher;

/** A runtime on which the scenario application runs. */
enum ContainerType {
  QUARKUS("../quarkus-app/target/quarkus-app/quarkus-run.jar"),
  /** With security, health, telemetry, fault tolerance and validation. */
  QUARKUS_FULL("../quarkus-full/target/quarkus-app/quarkus-run.jar"),
  PAYARA("target/dependency/payara-micro.jar"),
  PAYARA_6("target/dependency/payara-micro-6.jar");

  private final String jar;

  ContainerType(String jar) {
    this.jar = jar;
  }

  String getJar() {
    return jar;
  }

  /** Returns the text that the runtime logs when it accepts requests. */
  String getReadyMessage() {
    return isQuarkus() ? "Listening on" : PayaraLauncher.READY_MESSAGE;
  }

  boolean isQuarkus() {
    return name().startsWith("QUARKUS");
  }
}
