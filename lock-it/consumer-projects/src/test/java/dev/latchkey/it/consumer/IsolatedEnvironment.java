package dev.latchkey.it.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.fixtures.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A home directory outside the checkout, with its own local Maven repository. Third-party artifacts
 * are read from this build's repository, which is never written to.
 */
record IsolatedEnvironment(Path home) {
  Path getLocalRepository() {
    return home.resolve("m2");
  }

  /** Starts the shell command {@code command} in {@code directory}, relative to {@code home}. */
  ChildProcess startCommand(String directory, String command, Map<String, String> extraVariables)
      throws IOException {
    Path jdk = Path.of(System.getProperty("java.home"));
    Map<String, String> environment = new HashMap<>(extraVariables);
    environment.put("JAVA_HOME", jdk.toString());
    environment.put("PATH", jdk.resolve("bin") + ":" + System.getenv("PATH"));
    environment.put("JAVA_TOOL_OPTIONS", buildJvmOptions());
    environment.put("MAVEN_ARGS", "-B -ntp");
    environment.put("QUARKUS_ANALYTICS_DISABLED", "true");
    environment.put("QUARKUS_DEVSERVICES_ENABLED", "false");
    environment.put("QUARKUS_HTTP_HOST", "127.0.0.1");
    environment.put("QUARKUS_HTTP_TEST_HOST", "127.0.0.1");
    environment.put("QUARKUS_HTTP_TEST_PORT", "0");
    Path workingDirectory = Files.createDirectories(home.resolve(directory));
    return ChildProcess.start(
        List.of("sh", "-c", "cd \"$0\" && exec " + command, workingDirectory.toString()),
        environment);
  }

  /** Runs a command that must succeed, and returns its output. */
  String runCommand(String directory, String command) throws IOException, InterruptedException {
    try (ChildProcess child = startCommand(directory, command, Map.of())) {
      assertThat(child.awaitExit()).as("%s%n%s", command, child.getOutput()).isZero();
      return child.getOutput();
    }
  }

  /** Clones the checkout into {@code latchkey}, including uncommitted changes. */
  void cloneLatchkey() throws IOException, InterruptedException {
    // Clears the environment, where a hook may set GIT_INDEX_FILE or a user may enable signing.
    String git = "env -i PATH=\"$PATH\" git ";
    String gitOnCheckout =
        git + "--git-dir=origin.git --work-tree='" + ManualPage.CHECKOUT_ROOT + "' ";
    runCommand(".", git + "init --bare origin.git");
    runCommand(".", gitOnCheckout + "add --all");
    runCommand(".", gitOnCheckout + "-c user.name=test -c user.email= commit --message snapshot");
    runCommand(".", git + "clone \"file://$PWD/origin.git\" latchkey");
  }

  private String buildJvmOptions() throws IOException {
    return "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
        + " '-Djava.io.tmpdir=%s' '-Dmaven.repo.local=%s' '-Dmaven.repo.local.tail=%s'"
            .formatted(
                Files.createDirectories(home.resolve("tmp")),
                getLocalRepository(),
                System.getProperty("third.party.repository"));
  }
}
