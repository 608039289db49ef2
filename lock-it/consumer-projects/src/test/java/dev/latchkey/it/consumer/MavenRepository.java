package dev.latchkey.it.consumer;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The {@code dev.latchkey} artifacts of a Maven repository on disk. */
record MavenRepository(Path root) {
  /** Returns the jars and POMs by their names without a version, as in {@code lock-api.pom}. */
  Map<String, Path> listArtifacts() throws IOException {
    Map<String, Path> artifacts = new TreeMap<>();
    try (Stream<Path> files = Files.walk(root.resolve("dev/latchkey"))) {
      files
          .filter(file -> file.toString().matches(".*\\.(jar|pom)"))
          .forEach(
              file ->
                  artifacts.put(
                      file.getFileName().toString().replaceFirst("-[\\d.-]*\\d(-SNAPSHOT)?", ""),
                      file));
    }
    return artifacts;
  }

  /** Returns the text of {@code entry} in the artifact {@code jar}. */
  String readJarEntry(String jar, String entry) throws IOException {
    try (var zip = FileSystems.newFileSystem(listArtifacts().get(jar))) {
      return Files.readString(zip.getPath(entry));
    }
  }
}
