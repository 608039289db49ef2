package dev.latchkey.internal.cdi.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.security.Principal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests the classification of results by their runtime class. */
class ResultKindTest {
  interface Identifiable {
    long getId();
  }

  interface Attachment {
    InputStream getContent();
  }

  interface Loader {
    String loadText();
  }

  @Test
  void comparatorAndGetterLambdasArePlain() {
    Principal principal = () -> "alice";
    Identifiable identifiable = () -> 7;

    assertThat(List.of(principal, identifiable, Comparator.comparing(String::length)))
        .map(ResultKind::ofValue)
        .containsOnly(ResultKind.PLAIN);
  }

  @Test
  void otherLambdasAreLazy() {
    Attachment attachment = InputStream::nullInputStream;
    Loader loader = () -> "text";
    IntSupplier supplier = () -> 7;
    Iterable<String> rows = Collections::emptyIterator;

    assertThat(List.of(attachment, loader, supplier, rows))
        .map(ResultKind::ofValue)
        .containsOnly(ResultKind.LAZY);
  }

  @Test
  void inspectsConcurrentAndSpecializedCollections() throws ReflectiveOperationException {
    Stream<String> element = Stream.empty();
    List<Object> containers =
        List.of(
            new ArrayDeque<>(List.of(element)),
            new CopyOnWriteArrayList<>(List.of(element)),
            new ConcurrentLinkedQueue<>(List.of(element)),
            new ConcurrentHashMap<>(Map.of("key", element)),
            new ConcurrentHashMap<>(Map.of("key", element)).values(),
            new EnumMap<>(Map.of(TimeUnit.DAYS, element)));

    for (Object container : containers) {
      assertThat(ResultKind.ofValue(container).getContents(container).toArray())
          .as(container.getClass().getName())
          .containsExactly(element);
    }
  }

  @Test
  void concurrentModificationDoesNotThrow() throws ReflectiveOperationException {
    List<String> rows = new ArrayList<>(List.of("first", "second"));
    List<String> subList = rows.subList(0, 1);
    rows.add("third");

    assertThat(ResultKind.ofValue(subList).getContents(subList)).isEmpty();
  }
}
