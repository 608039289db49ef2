package dev.latchkey.it.consumer;

import static java.time.Duration.ofMinutes;
import static org.awaitility.Awaitility.await;

import dev.latchkey.fixtures.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A project running under {@code mvn quarkus:dev}, with diagnostics of its JVM. */
final class QuarkusDevMode implements AutoCloseable {
  private final SampleProject project;
  private final ChildProcess mavenProcess;
  private final Thread shutdownHook = new Thread(this::killApplication);

  QuarkusDevMode(SampleProject project) throws IOException {
    this.project = project;
    this.mavenProcess =
        project.startCommand(
            "mvn quarkus:dev -Ddebug=false -Dquarkus.console.enabled=false"
                + " -Dquarkus.test.continuous-testing=disabled"
                // The JDK's soft references would otherwise retain an old class loader.
                + " -Djvm.args=-XX:SoftRefLRUPolicyMSPerMB=0");
    Runtime.getRuntime().addShutdownHook(shutdownHook);
  }

  void awaitStartup() {
    mavenProcess.awaitOutput("Listening on");
  }

  String getOutput() {
    return mavenProcess.getOutput();
  }

  /** Edits the locked method to return {@code responseBody}, and waits for the live reload. */
  void reloadWithResponse(String responseBody) throws IOException {
    Path source = project.getDirectory().resolve("src/main/java/org/acme/Orders.java");
    Files.writeString(
        source,
        Files.readString(source).replaceFirst("return .*;", "return \"" + responseBody + "\";"));
    await()
        .atMost(ofMinutes(2))
        .until(() -> project.postOrder("bob").join().body().equals(responseBody));
  }

  /** Returns the name of each Latchkey or Redisson thread pool, once per pool. */
  List<String> listThreadPools() throws IOException, InterruptedException {
    // Netty's thread names end in "-POOL-THREAD". Thread 1 represents its pool.
    return findAllGroups(
        "(?m)^\"((?:latchkey|redisson)[a-z-]*?)(?:-\\d+-1)?\"", runJcmd("Thread.print"));
  }

  /** Returns the live instance count of each loaded copy of {@code className}, after a full GC. */
  List<String> listInstanceCounts(String className) throws IOException, InterruptedException {
    return findAllGroups(
        "(?m)(\\d+) +\\d+ +" + Pattern.quote(className) + "$", runJcmd("GC.class_histogram"));
  }

  /** Returns the class loaders that still have a copy of a class, after a full GC. */
  List<String> listClassLoaders(String className) throws IOException, InterruptedException {
    runJcmd("GC.run");
    return findAllGroups(
        Pattern.quote(className) + "/(\\w+)", runJcmd("VM.class_hierarchy " + className));
  }

  @Override
  public void close() {
    killApplication();
    mavenProcess.close();
    Runtime.getRuntime().removeShutdownHook(shutdownHook);
  }

  private String runJcmd(String command) throws IOException, InterruptedException {
    return project.runCommand(
        "jcmd " + findApplicationProcesses().getFirst().pid() + " " + command);
  }

  /** Returns the JVM that Maven has forked, which would outlive it. */
  private List<ProcessHandle> findApplicationProcesses() {
    String jar = project.getDirectory().resolve("target/shop-dev.jar").toString();
    return ProcessHandle.current()
        .descendants()
        .filter(process -> process.info().commandLine().orElse("").contains(jar))
        .toList();
  }

  private void killApplication() {
    for (ProcessHandle process : findApplicationProcesses()) {
      process.destroyForcibly();
      process.onExit().join();
    }
  }

  private static List<String> findAllGroups(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
