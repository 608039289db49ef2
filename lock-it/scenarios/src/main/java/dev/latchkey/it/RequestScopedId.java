package dev.latchkey.it;

import jakarta.enterprise.context.RequestScoped;
import java.util.UUID;

/** A random ID that identifies the current request context. */
@RequestScoped
public class RequestScopedId {
  private final String id = UUID.randomUUID().toString();

  public String getId() {
    return id;
  }
}
