package dev.latchkey.internal.cdi.validation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.latchkey.Locked;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the class files that refer to {@link Locked}, without loading or parsing them. */
final class ArchiveScanner {
  private static final String DESCRIPTOR = Locked.class.descriptorString();

  private ArchiveScanner() {}

  /** Scans every directory and jar that contains one of {@code knownClassNames}. */
  static Set<String> findCandidateNames(Collection<String> knownClassNames)
      throws IOException, URISyntaxException {
    Set<Path> archives = new HashSet<>();
    for (String className : knownClassNames) {
      String resource = className.replace('.', '/') + ".class";
      URL url = Thread.currentThread().getContextClassLoader().getResource(resource);
      // A generated class has no URL, or one with another protocol.
      if (url != null && url.getProtocol().equals("file")) {
        Path file = Path.of(url.toURI());
        archives.add(file.resolve("../".repeat(Path.of(resource).getNameCount())).normalize());
      } else if (url != null && url.openConnection() instanceof JarURLConnection jar) {
        archives.add(Path.of(jar.getJarFileURL().toURI()));
      }
    }
    Set<String> names = new HashSet<>();
    for (Path archive : archives) {
      if (Files.isDirectory(archive)) {
        scanDirectory(archive, names);
      } else {
        try (FileSystem jar = FileSystems.newFileSystem(archive)) {
          // Extensions hold most of the classes, and every live reload repeats this scan.
          if (Files.notExists(jar.getPath("META-INF/quarkus-extension.properties"))) {
            scanDirectory(jar.getPath("/"), names);
          }
        }
      }
    }
    return names;
  }

  private static void scanDirectory(Path root, Set<String> names) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        if (Files.readString(file, ISO_8859_1).contains(DESCRIPTOR)) {
          String relativePath = root.relativize(file).toString();
          names.add(relativePath.replaceFirst("\\.class$", "").replaceAll("[/\\\\]", "."));
        }
      }
    }
  }
}
