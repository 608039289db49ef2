package dev.latchkey.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockManager;
import dev.latchkey.fixtures.ChildProcess;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * A manager built from the sources of the released commit, in a class loader of its own. It shares
 * only lock-api and the third-party libraries with the current build.
 */
final class ReleasedNode implements AutoCloseable {
  private static final String RELEASED_COMMIT = "7edf5bd";

  private final Class<?> driverClass;
  private final LockManager manager;

  ReleasedNode(ClassLoader releasedClasses, Map<String, String> config)
      throws ClassNotFoundException {
    driverClass = releasedClasses.loadClass("dev.latchkey.redis.ReleasedNodeDriver");
    manager = (LockManager) invokeDriver("open", config);
  }

  /** Extracts and compiles the released sources under {@code directory}. */
  static URLClassLoader buildReleasedClasses(Path directory)
      throws IOException, InterruptedException {
    String archive = directory.resolve("released.tar").toString();
    runCommand("git", "-C", "..", "archive", "-o", archive, RELEASED_COMMIT + ":lock-cdi/src/main");
    runCommand("tar", "-xf", archive, "-C", directory.toString());
    Path outputDirectory = directory.resolve("resources");
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-nowarn", "-d", outputDirectory.toString()));
    arguments.addAll(List.of("-cp", System.getProperty("java.class.path")));
    arguments.add("src/test/resources/released/ReleasedNodeDriver.java");
    try (Stream<Path> files = Files.walk(directory.resolve("java"))) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
    }
    int exitCode =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, arguments.toArray(String[]::new));
    assertThat(exitCode).as("javac's exit code").isZero();
    return new ChildFirstClassLoader(outputDirectory.toUri().toURL());
  }

  LockManager getManager() {
    return manager;
  }

  String listAsJson() {
    return (String) invokeDriver("listAsJson", manager);
  }

  boolean revokeHolder(String key, long token) {
    return (Boolean) invokeDriver("revoke", manager, key, token);
  }

  @Override
  public void close() throws Exception {
    ((AutoCloseable) manager).close();
  }

  private Object invokeDriver(String methodName, Object... arguments) {
    try {
      return Arrays.stream(driverClass.getMethods())
          .filter(method -> method.getName().equals(methodName))
          .findAny()
          .orElseThrow()
          .invoke(null, arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("ReleasedNodeDriver." + methodName + " failed.", e);
    }
  }

  private static void runCommand(String... command) throws InterruptedException {
    try (ChildProcess process = ChildProcess.start(List.of(command), Map.of())) {
      assertThat(process.awaitExit())
          .as(
              "%s (needs a clone with commit %s): %s",
              command[0], RELEASED_COMMIT, process.getOutput())
          .isZero();
    }
  }

  /** Prefers the released classes and Lua scripts to current ones with the same names. */
  private static final class ChildFirstClassLoader extends URLClassLoader {
    ChildFirstClassLoader(URL directory) {
      super(new URL[] {directory}, ReleasedNode.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      synchronized (getClassLoadingLock(name)) {
        if (findResource(name.replace('.', '/') + ".class") == null) {
          return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded == null ? findClass(name) : loaded;
      }
    }

    @Override
    public URL getResource(String name) {
      URL released = findResource(name);
      return released == null ? super.getResource(name) : released;
    }
  }
}
