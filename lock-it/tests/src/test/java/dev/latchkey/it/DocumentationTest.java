package dev.latchkey.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DocumentationTest {
  private static final Path PROJECT_ROOT = Path.of("../..");

  /** The pages from whose classes {@code lock-it/consumer-projects} builds its applications. */
  private static final Set<Path> PAGES_BUILT_BY_CONSUMER_PROJECT_IT =
      Set.of(
          PROJECT_ROOT.resolve("docs/getting-started.md"), PROJECT_ROOT.resolve("docs/testing.md"));

  @Test
  void everyJavaExampleIsCompiled() throws IOException {
    String sourceCode = readJavaSources("lock-it", "quarkus-demo").replaceAll("\\s", "");

    assertThat(listPages().stream().flatMap(DocumentationTest::extractJavaExamples))
        .isNotEmpty()
        .allMatch(example -> sourceCode.contains(example.replaceAll("\\s", "")));
  }

  @Test
  void everyTroubleshootingMessageExistsInTheSources() throws IOException {
    String sourceCode =
        readJavaSources("lock-api/src/main", "lock-cdi/src/main")
            .replaceAll("\"\\s*\\+\\s*\"", "")
            .replace("\\\"", "\"");

    assertThat(
            findAllCaptures(
                "(?m)^\\| `(.*?)` \\|", readFile(PROJECT_ROOT.resolve("docs/troubleshooting.md"))))
        .isNotEmpty()
        .allMatch(message -> compileMessagePattern(message).matcher(sourceCode).find());
  }

  @Test
  void everyLinkResolvesToAFileAndAnchor() throws IOException {
    assertThat(listPages().stream().flatMap(DocumentationTest::findBrokenLinks)).isEmpty();
  }

  private static Stream<String> findBrokenLinks(Path page) {
    return findAllCaptures("]\\((?!https?:)([^)]+)\\)", readFile(page))
        .filter(link -> !isLinkValid(page, link))
        .map(link -> page.getFileName() + " to " + link);
  }

  private static Stream<String> extractJavaExamples(Path page) {
    return findAllCaptures("(?s)```java\n(.*?)```", readFile(page))
        .filter(
            example ->
                !(PAGES_BUILT_BY_CONSUMER_PROJECT_IT.contains(page)
                    && example.startsWith("package ")));
  }

  /** Matches the literal parts of {@code message}, in order, within one Java statement. */
  private static Pattern compileMessagePattern(String message) {
    return Pattern.compile(
        Stream.of(message.split("…"))
            .map(part -> Pattern.quote(part.strip()))
            .collect(joining("[^;]*?")));
  }

  private static boolean isLinkValid(Path page, String link) {
    String[] pathAndAnchor = link.split("#", 2);
    Path target = pathAndAnchor[0].isEmpty() ? page : page.resolveSibling(pathAndAnchor[0]);
    return Files.exists(target)
        && (pathAndAnchor.length == 1
            || findAllCaptures("(?m)^#+ (.*)$", readFile(target))
                .map(heading -> heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", ""))
                .anyMatch(heading -> heading.replace(' ', '-').equals(pathAndAnchor[1])));
  }

  private static List<Path> listPages() throws IOException {
    try (Stream<Path> rootFiles = Files.list(PROJECT_ROOT);
        Stream<Path> docsFiles = Files.list(PROJECT_ROOT.resolve("docs"))) {
      return Stream.concat(rootFiles, docsFiles)
          .filter(file -> file.toString().endsWith(".md"))
          .toList();
    }
  }

  private static String readJavaSources(String... directories) throws IOException {
    StringBuilder sourceCode = new StringBuilder();
    for (String directory : directories) {
      try (Stream<Path> files = Files.walk(PROJECT_ROOT.resolve(directory))) {
        files
            .filter(file -> file.toString().matches(".*/src/(main|test)/java/.*\\.java"))
            .forEach(file -> sourceCode.append(readFile(file)));
      }
    }
    return sourceCode.toString();
  }

  private static Stream<String> findAllCaptures(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
  }

  private static String readFile(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
