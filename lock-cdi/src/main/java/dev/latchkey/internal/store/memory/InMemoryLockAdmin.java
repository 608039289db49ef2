package dev.latchkey.internal.store.memory;

import dev.latchkey.internal.store.InvalidCursorException;
import dev.latchkey.internal.store.LocalLocks;
import dev.latchkey.internal.store.LockAdmin;
import dev.latchkey.internal.store.LockSnapshot;
import dev.latchkey.internal.store.NodeSnapshot;
import dev.latchkey.internal.store.StoreHealth;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The admin interface of an {@link InMemoryLockStore}, whose only node is this JVM. */
public final class InMemoryLockAdmin implements LockAdmin {
  static final String INSTANCE_ID = "memory";

  /** Precedes the page's last key in a cursor, so that arbitrary text is not a valid cursor. */
  private static final String CURSOR_PREFIX = "after:";

  private final InMemoryLockStore store;
  private final LocalLocks localLocks;

  /** Creates the admin interface of {@code store} and of the engine that uses it. */
  public InMemoryLockAdmin(InMemoryLockStore store, LocalLocks localLocks) {
    this.store = store;
    this.localLocks = localLocks;
  }

  @Override
  public Page listLocks(String prefix, int limit, @Nullable String cursor, int maxEntries) {
    if (cursor != null && !cursor.startsWith(CURSOR_PREFIX)) {
      throw new InvalidCursorException(MALFORMED_CURSOR_MESSAGE);
    }
    String lastKey = cursor == null ? "" : cursor.substring(CURSOR_PREFIX.length());
    List<String> keys =
        store.listKeys().stream()
            .filter(key -> key.startsWith(prefix) && key.compareTo(lastKey) > 0)
            .sorted()
            .toList();
    return new Page(
        keys.stream().limit(limit).flatMap(key -> findLock(key, maxEntries).stream()).toList(),
        keys.size() > limit ? CURSOR_PREFIX + keys.get(limit - 1) : null);
  }

  @Override
  public Optional<LockSnapshot> findLock(String key, int maxEntries) {
    return store.readSnapshot(key, maxEntries);
  }

  @Override
  public boolean revokeHolder(
      String key, LockSnapshot.Holder holder, boolean immediately, String revokedBy) {
    boolean wasHolder =
        findLock(key, Integer.MAX_VALUE).stream()
            .flatMap(lock -> lock.holders().stream())
            .anyMatch(other -> other.attemptId() == holder.attemptId());
    // The notification cannot be lost, so the entry needs no revoked state.
    localLocks.revokeHolder(key, holder.attemptId(), revokedBy);
    if (immediately || holder.state() == LockSnapshot.State.KEPT) {
      store.removeHolder(key, holder.attemptId());
    }
    return wasHolder;
  }

  @Override
  public Optional<Map<String, NodeSnapshot>> queryNodes(
      Map<String, ? extends Collection<String>> keysByInstanceId) {
    List<String> keys =
        keysByInstanceId.values().stream().<String>flatMap(Collection::stream).toList();
    return Optional.of(Map.of(INSTANCE_ID, localLocks.createSnapshot(keys)));
  }

  @Override
  public Supplier<StoreHealth> startHealthCheck() {
    return () -> new StoreHealth("memory", null, null, List.of(), 0);
  }
}
