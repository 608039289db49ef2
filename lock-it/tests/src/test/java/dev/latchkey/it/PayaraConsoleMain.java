package dev.latchkey.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Runs Payara Micro with commands from standard input, since it has no other way to redeploy. Each
 * line holds a sequence number, a command and an argument, separated by tabs. {@link PayaraServer}
 * is the client. Only the main thread accesses an instance.
 */
final class PayaraConsoleMain {
  private static final String APPLICATION_NAME = "example";

  private final Object runtime;
  private final Class<?> runtimeType;
  private final List<WeakReference<ClassLoader>> classLoaders = new ArrayList<>();

  private PayaraConsoleMain(String[] options) throws ReflectiveOperationException {
    Object launcher =
        Class.forName("fish.payara.micro.boot.PayaraMicroLauncher")
            .getMethod("create", String[].class)
            .invoke(null, (Object) options);
    runtime = launcher.getClass().getMethod("getRuntime").invoke(launcher);
    runtimeType = Class.forName("fish.payara.micro.PayaraMicroRuntime");
  }

  public static void main(String[] options) throws Exception {
    // Payara redirects System.out to its log during boot.
    PrintStream replyStream = System.out;
    PayaraConsoleMain console = new PayaraConsoleMain(options);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      List<String> fields = List.of(line.split("\t", -1));
      Object reply = console.executeCommand(fields.get(1), fields.get(2));
      replyStream.println("reply " + fields.getFirst() + ": " + reply);
    }
    System.exit(0);
  }

  private Object executeCommand(String command, String argument)
      throws ReflectiveOperationException {
    return switch (command) {
      case "deploy" -> deployWar(argument);
      case "deploy-adapter" ->
          runtimeType.getMethod("deploy", File.class).invoke(runtime, new File(argument));
      case "reset-loaders" -> classLoaders.removeIf(loader -> true);
      case "undeploy" -> undeployWar();
      case "loaders" -> {
        System.gc();
        yield classLoaders.stream().filter(loader -> !loader.refersTo(null)).count()
            + " of "
            + classLoaders.size();
      }
      case "threads" -> findApplicationThreads().stream().map(Thread::getName).sorted().toList();
      default -> throw new IllegalArgumentException("Unknown command: " + command);
    };
  }

  private boolean deployWar(String war) throws ReflectiveOperationException {
    runtimeType
        .getMethod("deploy", String.class, String.class, File.class)
        .invoke(runtime, APPLICATION_NAME, "/", new File(war));
    return true;
  }

  private boolean undeployWar() throws ReflectiveOperationException {
    // Netty's thread class is loaded by the WAR's class loader.
    findApplicationThreads().stream()
        .map(thread -> thread.getClass().getClassLoader())
        .filter(Objects::nonNull)
        .distinct()
        .forEach(loader -> classLoaders.add(new WeakReference<>(loader)));
    runtimeType.getMethod("undeploy", String.class).invoke(runtime, APPLICATION_NAME);
    return true;
  }

  private static List<Thread> findApplicationThreads() {
    Set<Thread> allThreads = Thread.getAllStackTraces().keySet();
    return allThreads.stream()
        .filter(
            thread ->
                thread.getName().matches("(?i).*(latchkey|redisson).*")
                    || thread.getClass().getName().startsWith("io.netty."))
        .toList();
  }
}
