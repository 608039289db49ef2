package dev.latchkey.internal.engine;

import dev.latchkey.internal.store.LockOptions;
import java.util.Comparator;

/** A request for one key of one manager. */
public record KeyRequest(LockEngine engine, String key, LockOptions options) {
  /** The order in which every node acquires the keys of a request, which prevents deadlock. */
  static final Comparator<KeyRequest> ACQUISITION_ORDER =
      Comparator.comparing((KeyRequest request) -> request.engine.getName())
          .thenComparing(KeyRequest::key);

  public LockId toLockId() {
    return new LockId(engine, key);
  }
}
