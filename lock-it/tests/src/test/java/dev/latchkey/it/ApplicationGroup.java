package dev.latchkey.it;

import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;

/** At most one application per runtime, booted in parallel. Only the test thread modifies it. */
final class ApplicationGroup implements AutoCloseable {
  private final Map<ContainerType, ApplicationProcess> applications =
      new EnumMap<>(ContainerType.class);

  /** Starts an application without waiting for it. */
  void launch(ContainerType container, Map<String, String> environment, String... jvmOptions) {
    applications.put(container, ApplicationProcess.launch(container, environment, jvmOptions));
  }

  /** Waits until every application accepts requests. */
  void awaitStartup() {
    applications.forEach(
        (container, application) -> application.process().awaitOutput(container.getReadyMessage()));
  }

  ApplicationProcess get(ContainerType container) {
    return applications.get(container);
  }

  Collection<ApplicationProcess> getAll() {
    return applications.values();
  }

  @Override
  public void close() {
    applications.values().forEach(ApplicationProcess::close);
  }
}
