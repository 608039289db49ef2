package dev.latchkey.internal.runtime;

import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** Looks up the standard resources of a Jakarta EE component. */
public final class JndiLookup {
  private JndiLookup() {}

  /** Returns {@code java:comp/<name>}, or null if it is unbound or this thread has no namespace. */
  @SuppressWarnings("BanJNDI") // Callers pass constants, and the namespace is the container's.
  public static <T> @Nullable T findResource(String name, Class<T> type) {
    try {
      return type.cast(InitialContext.doLookup("java:comp/" + name));
    } catch (NamingException e) {
      return null;
    }
  }
}
