package dev.latchkey.it.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A page or section of the manual, the source of the commands, properties and classes under test.
 */
record ManualPage(String text) {
  static final Path CHECKOUT_ROOT = Path.of("../..").toAbsolutePath().normalize();

  static ManualPage read(String path) throws IOException {
    return new ManualPage(Files.readString(CHECKOUT_ROOT.resolve(path)));
  }

  ManualPage getSection(String heading) {
    return new ManualPage(findFirstGroup("(?s)\n## " + heading + "\n(.*?)(?=\n## |\\z)"));
  }

  /** Returns the first group of the first match. */
  String findFirstGroup(String regex) {
    Matcher match = Pattern.compile(regex).matcher(text);
    assertThat(match.find()).as("%s in:%n%s", regex, text).isTrue();
    return match.group(1);
  }

  /** Returns the first code block in a language. */
  String getCodeBlock(String language) {
    return findFirstGroup("(?s)```" + language + "\n(.*?)```");
  }

  /** Returns the Java code blocks that are complete source files. */
  List<String> listCompleteClasses() {
    return Pattern.compile("(?s)```java\n(package .*?)```")
        .matcher(text)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /** Returns the first line that starts with {@code prefix}. */
  String findCommand(String prefix) {
    return findFirstGroup("(?m)^(" + Pattern.quote(prefix) + ".*)$");
  }
}
