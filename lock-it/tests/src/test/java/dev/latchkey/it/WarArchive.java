package dev.latchkey.it;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A copy of the example WAR without the scenarios, whose EJBs leak their class loader in Payara.
 */
final class WarArchive {
  private static final String SCENARIO_ENTRY_PATTERN =
      ".*(latchkey/it/|lock-it-|assertj|(persistence|ejb-jar)\\.xml).*";

  private final Path file;

  /** Builds a WAR with {@code properties} as its {@code microprofile-config.properties}. */
  WarArchive(String properties, Class<?>... extraClasses) throws IOException {
    file =
        Files.copy(
            Path.of(ApplicationProcess.SCENARIOS_WAR),
            ApplicationProcess.createTempDirectory().resolve("example.war"));
    removeEntries(SCENARIO_ENTRY_PATTERN);
    try (FileSystem war = FileSystems.newFileSystem(file)) {
      Files.writeString(
          prepareResourcePath(war, "META-INF/microprofile-config.properties"), properties);
      for (Class<?> extraClass : extraClasses) {
        copyNestMembers(extraClass, war.getPath("WEB-INF/classes"));
      }
    }
  }

  Path getFile() {
    return file;
  }

  WarArchive addResource(String name, String content) throws IOException {
    try (FileSystem war = FileSystems.newFileSystem(file)) {
      Files.writeString(prepareResourcePath(war, name), content);
    }
    return this;
  }

  /** Copies the class files of {@code host} and its nested classes under {@code root}. */
  static void copyNestMembers(Class<?> host, Path root) throws IOException {
    for (Class<?> member : host.getNestMembers()) {
      String name = member.getName().replace('.', '/') + ".class";
      Files.createDirectories(root.resolve(name).getParent());
      Files.copy(Path.of("target/test-classes", name), root.resolve(name));
    }
  }

  WarArchive removeEntries(String pattern) throws IOException {
    try (FileSystem war = FileSystems.newFileSystem(file);
        Stream<Path> entries = Files.walk(war.getPath("/"))) {
      for (Path entry : entries.filter(Files::isRegularFile).toList()) {
        if (entry.toString().matches(pattern)) {
          Files.delete(entry);
        }
      }
    }
    return this;
  }

  /** Returns the total size of the jars in {@code WEB-INF/lib}. */
  long getLibrarySizeBytes() throws IOException {
    try (FileSystem war = FileSystems.newFileSystem(file);
        Stream<Path> jars = Files.list(war.getPath("WEB-INF/lib"))) {
      long sizeBytes = 0;
      for (Path jar : jars.toList()) {
        sizeBytes += Files.size(jar);
      }
      return sizeBytes;
    }
  }

  private static Path prepareResourcePath(FileSystem war, String name) throws IOException {
    Path path = war.getPath("WEB-INF/classes", name);
    Files.createDirectories(path.getParent());
    return path;
  }
}
