package dev.latchkey.it;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.latchkey.LockContext;
import dev.latchkey.LockKey;
import dev.latchkey.LockLostException;
import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;

/** Keeps a lock and an open transaction until an operator on another node revokes the lock. */
@Path("/it/revocation")
@Produces(MediaType.TEXT_PLAIN)
@ApplicationScoped
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class RevocationResource {
  @Inject CounterRepository counters;
  @Inject BlockedHolder holder;

  /** Returns the outcome of the call, and the committed counter value. */
  @POST
  public String holdUntilRevoked(@QueryParam("key") String key) {
    counters.resetValue("revoked");
    try {
      holder.incrementAndWait(key);
      return "returned";
    } catch (LockLostException e) {
      return "counter " + counters.readValue("revoked") + ", " + e.getMessage();
    }
  }

  /** Blocks in a transaction until its lock is lost. */
  @ApplicationScoped
  public static class BlockedHolder {
    @Inject CounterRepository counters;
    @Inject LockContext context;

    @Locked(key = "revocable:{key}")
    @Transactional
    public void incrementAndWait(@LockKey("key") String key) {
      counters.incrementSlowly("revoked");
      context.current().whenLost().toCompletableFuture().orTimeout(50, SECONDS).join();
    }
  }
}
