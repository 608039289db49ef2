package dev.latchkey.internal.runtime;

import static dev.latchkey.internal.util.ClassPath.hasClass;

/** The libraries that an application may or may not have, on any runtime. */
final class OptionalLibraries {
  static final boolean HAS_JAKARTA_CONCURRENCY =
      hasClass("jakarta.enterprise.concurrent.ContextService");
  static final boolean HAS_OPENTELEMETRY = hasClass("io.opentelemetry.context.Context");
  static final boolean HAS_SERVLET_API = hasClass("jakarta.servlet.ServletRequest");
  static final boolean HAS_SLF4J = hasClass("org.slf4j.MDC");
  static final boolean HAS_VERTX = hasClass("io.vertx.core.Vertx");

  private OptionalLibraries() {}
}
