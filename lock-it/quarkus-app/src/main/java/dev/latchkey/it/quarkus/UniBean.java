package dev.latchkey.it.quarkus;

import dev.latchkey.Locked;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.function.Supplier;

/** A locked method that returns a {@link Uni}. */
@ApplicationScoped
class UniBean {
  @Locked(key = "{key}", waitFor = "30s")
  <T> Uni<T> runLocked(String key, Supplier<Uni<T>> work) {
    return work.get();
  }
}
