package dev.latchkey.demo.driver;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One scenario of the tour: actors acquire locks on the nodes, and their log events form a
 * timeline.
 */
final class TourScenario {
  private static final Pattern EVENT_PATTERN = Pattern.compile("event\\|([^|]+)\\|([^|]+)\\|(.*)");

  // Prefixes of the event descriptions that the demo's TourResource logs.
  static final String REQUESTED = "requests";
  static final String ACQUIRED = "acquires";
  static final String LOST = "loses";
  static final String FINISHED = "finishes";
  static final String CAUGHT = "catches";

  private record Event(Instant time, String source, String description) {}

  /** One lock request, and the events that its node logs for it. */
  static final class Actor {
    private final ShopNode node;
    private final String name;
    private final String id = UUID.randomUUID().toString();
    private final String keys;

    private Actor(ShopNode node, String name, String keys) {
      this.node = node;
      this.name = name;
      this.keys = keys;
    }

    /** Blocks until this actor has logged an event that starts with {@code prefix}. */
    Actor awaitEvent(String prefix) {
      node.getProcess().awaitOutput(id + "|" + prefix);
      return this;
    }

    boolean hasEvent(String prefix) {
      return parseEvents().anyMatch(event -> event.description.startsWith(prefix));
    }

    Instant getEventTime(String prefix) {
      return findEvent(prefix).time;
    }

    long getFencingToken() {
      return Long.parseLong(findEvent(ACQUIRED).description.replaceAll("\\D", ""));
    }

    /**
     * Returns whether this actor acquired the lock after {@code other} finished, with a higher
     * fencing token.
     */
    boolean acquiredAfter(Actor other) {
      return getEventTime(ACQUIRED).isAfter(other.getEventTime(FINISHED))
          && getFencingToken() > other.getFencingToken();
    }

    private Event findEvent(String prefix) {
      return parseEvents()
          .filter(event -> event.description.startsWith(prefix))
          .findFirst()
          .orElseThrow(
              () ->
                  new IllegalStateException(
                      name + " logged no event that starts with \"" + prefix + "\"."));
    }

    private Stream<Event> parseEvents() {
      return EVENT_PATTERN
          .matcher(node.getProcess().getOutput())
          .results()
          .filter(line -> line.group(2).equals(id))
          .map(
              line ->
                  new Event(
                      Instant.parse(line.group(1)),
                      name + " on " + node.getName(),
                      line.group(3).equals(REQUESTED) ? REQUESTED + " " + keys : line.group(3)));
    }
  }

  private final List<Actor> actors = new ArrayList<>();
  private final List<Event> faultEvents = new ArrayList<>();
  private final List<CompletableFuture<?>> requests = new ArrayList<>();

  /**
   * Makes {@code node} hold {@code keys} for {@code holdMillis}. Returns once the node has logged
   * the lock request.
   */
  Actor startActor(ShopNode node, String kind, int holdMillis, String... keys) {
    Actor actor = new Actor(node, Character.toString('A' + actors.size()), String.join(", ", keys));
    actors.add(actor);
    // A killed node never responds. The checks use only the logged events.
    requests.add(
        CompletableFuture.runAsync(
                () ->
                    node.postJson(
                        "/tour",
                        "tour",
                        Map.of(
                            "actor", actor.id, "kind", kind, "keys", keys, "millis", holdMillis)),
                Thread::startVirtualThread)
            .exceptionally(ignored -> null));
    return actor.awaitEvent(REQUESTED);
  }

  /** Runs {@code fault}, adds it to the timeline, and returns its start time. */
  Instant injectFault(String description, Runnable fault) {
    Instant time = Instant.now();
    fault.run();
    faultEvents.add(new Event(time, "the tour", description));
    return time;
  }

  /** Blocks until the HTTP request of every actor has ended. */
  void awaitCompletion() {
    requests.forEach(CompletableFuture::join);
    // Another thread reads the process output, which can arrive after the HTTP response.
    sleepMillis(100);
  }

  String formatTimeline() {
    List<Event> events =
        Stream.concat(actors.stream().flatMap(Actor::parseEvents), faultEvents.stream())
            .sorted(Comparator.comparing(Event::time))
            .toList();
    return events.stream()
        .map(
            event ->
                String.format(
                    Locale.ROOT,
                    "  %5d ms  %-12s %s%n",
                    Duration.between(events.getFirst().time, event.time).toMillis(),
                    event.source,
                    event.description))
        .collect(Collectors.joining());
  }

  static void sleepMillis(long durationMillis) {
    new CompletableFuture<Boolean>().completeOnTimeout(true, durationMillis, MILLISECONDS).join();
  }
}
