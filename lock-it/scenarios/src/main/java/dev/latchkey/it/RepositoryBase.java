package dev.latchkey.it;

import java.util.stream.Stream;

/** A framework's base class with a lazy method, like those of a Panache repository. */
public abstract class RepositoryBase {
  public Stream<String> streamAll() {
    return Stream.of("row");
  }
}
