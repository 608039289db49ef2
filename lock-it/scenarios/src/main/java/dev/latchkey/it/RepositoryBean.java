package dev.latchkey.it;

import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.function.LongSupplier;

/** A class-level annotation that covers an inherited lazy method. */
@ApplicationScoped
@Locked(key = "repository")
public class RepositoryBean extends RepositoryBase {
  public long callLocked(LongSupplier work) {
    return work.getAsLong();
  }
}
