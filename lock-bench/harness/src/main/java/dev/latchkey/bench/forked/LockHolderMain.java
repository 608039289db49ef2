package dev.latchkey.bench.forked;

import dev.latchkey.LockHandle;
import dev.latchkey.redis.RedisLockManager;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A process that holds locks until its standard input closes, for the admin listing rows. */
public final class LockHolderMain {
  public static final String READY_MESSAGE = "locks acquired";

  private LockHolderMain() {}

  /** The arguments are the Redis address and the number of locks. */
  public static void main(String[] arguments) throws IOException {
    List<LockHandle> handles =
        HeldLocksBenchmark.acquireLocks(
            RedisLockManager.open(
                Map.of("lock.redis.address", arguments[0], "lock.redis.trust-empty-store", "true")),
            Integer.parseInt(arguments[1]));
    System.out.println(READY_MESSAGE);
    System.in.readAllBytes();
    handles.forEach(LockHandle::close);
  }
}
