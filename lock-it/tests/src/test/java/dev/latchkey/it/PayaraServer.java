package dev.latchkey.it;

import dev.latchkey.fixtures.ChildProcess;
import dev.latchkey.fixtures.PayaraLauncher;
import dev.latchkey.fixtures.PortAllocator;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;

/** A Payara Micro under {@link PayaraConsoleMain} that can redeploy WARs. Not thread-safe. */
final class PayaraServer implements AutoCloseable {
  private final ApplicationProcess application;

  private int sequenceNumber;
  private int logStartIndex;

  PayaraServer(ContainerType container) throws IOException {
    int port = PortAllocator.findFreePort();
    Path tempDirectory = ApplicationProcess.createTempDirectory();
    // Only this class goes on the class path, or Payara would load a WAR's classes from there.
    WarArchive.copyNestMembers(PayaraConsoleMain.class, tempDirectory);
    PayaraLauncher launcher = new PayaraLauncher(tempDirectory, port);
    List<String> arguments = new ArrayList<>(ApplicationProcess.FAST_STARTUP_JVM_OPTIONS);
    // The module options that "java -jar" would read from the manifest.
    try (JarFile jar = new JarFile(container.getJar())) {
      for (String header : List.of("add-opens", "add-exports")) {
        Arrays.stream(jar.getManifest().getMainAttributes().getValue(header).split(" "))
            .forEach(name -> arguments.add("--" + header + "=" + name + "=ALL-UNNAMED"));
      }
    }
    arguments.addAll(launcher.getJvmOptions());
    arguments.addAll(
        List.of(
            // The server's soft references would otherwise retain undeployed applications.
            "-XX:SoftRefLRUPolicyMSPerMB=0",
            "-cp",
            container.getJar() + File.pathSeparator + tempDirectory,
            PayaraConsoleMain.class.getName()));
    arguments.addAll(launcher.getServerOptions());
    application = new ApplicationProcess(ChildProcess.startJava(arguments, Map.of()), port);
  }

  /** Attempts to deploy {@code war}. {@link #getDeploymentLog} contains the outcome. */
  void deploy(WarArchive war) {
    logStartIndex = application.process().getOutput().length();
    sendCommand("deploy", war.getFile().toString());
  }

  /** Deploys the resource adapter {@code adapter} under the name {@code messages}. */
  void deployAdapter(Class<?> adapter) throws IOException {
    Path directory = ApplicationProcess.createTempDirectory();
    Path jar = directory.resolve("adapter.jar");
    Path rar = directory.resolve("messages.rar");
    try (FileSystem classes = FileSystems.newFileSystem(jar, Map.of("create", true))) {
      WarArchive.copyNestMembers(adapter, classes.getPath("/"));
    }
    try (FileSystem archive = FileSystems.newFileSystem(rar, Map.of("create", true))) {
      Files.copy(jar, archive.getPath("adapter.jar"));
    }
    sendCommand("deploy-adapter", rar.toString());
  }

  /** Returns what has been logged since the last deployment began. */
  String getDeploymentLog() {
    return application.process().getOutput().substring(logStartIndex);
  }

  ApplicationProcess getApplication() {
    return application;
  }

  void undeploy() {
    sendCommand("undeploy", "");
  }

  /** Returns the sorted names of the application's threads, formatted as a list. */
  String listApplicationThreads() {
    return sendCommand("threads", "");
  }

  void resetClassLoaderTracking() {
    sendCommand("reset-loaders", "");
  }

  /** Returns "N of M" if N of the M undeployed class loaders survive a GC. */
  String describeRetainedClassLoaders() {
    return sendCommand("loaders", "");
  }

  private String sendCommand(String command, String argument) {
    String replyPrefix = "reply " + ++sequenceNumber + ": ";
    try {
      application.process().writeLine(sequenceNumber + "\t" + command + "\t" + argument);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    application.process().awaitOutput(replyPrefix);
    return application
        .process()
        .getOutput()
        .lines()
        .filter(line -> line.contains(replyPrefix))
        .map(line -> line.substring(line.indexOf(replyPrefix) + replyPrefix.length()))
        .findAny()
        .orElseThrow();
  }

  @Override
  public void close() {
    application.close();
  }
}
