package dev.latchkey.internal.cdi.validation;

import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import java.util.List;
import java.util.Objects;

/**
 * Recognizes the runtime's beans and Latchkey's, which have no locks. Reflecting on them would load
 * every type in their signatures, at a greater cost than the rest of the startup check.
 */
final class FrameworkBeanFilter {
  /**
   * The packages that share the application's class loader on Quarkus. Never a vendor's whole
   * namespace: applications derived from its samples use packages such as jakarta.tutorial.
   */
  private static final List<String> FRAMEWORK_PACKAGES =
      List.of(
          "dev.latchkey.admin.",
          "dev.latchkey.cdi.",
          "dev.latchkey.internal.",
          "io.netty.channel.",
          "io.netty.util.",
          "io.quarkus.arc.",
          "io.quarkus.resteasy.reactive.",
          "io.quarkus.runtime.",
          "io.quarkus.security.identity.",
          "io.quarkus.smallrye.context.",
          "io.quarkus.vertx.http.",
          "io.quarkus.vertx.runtime.",
          "io.smallrye.context.",
          "io.smallrye.mutiny.vertx.",
          "io.vertx.core.",
          "io.vertx.ext.",
          "io.vertx.mutiny.",
          "jakarta.enterprise.",
          "jakarta.ws.rs.",
          "org.eclipse.microprofile.context.",
          "org.jboss.resteasy.reactive.");

  private FrameworkBeanFilter() {}

  /**
   * Returns whether {@code type} and all its supertypes belong to a framework. A generated class in
   * a framework package may extend an application's bean.
   */
  static boolean isFrameworkType(Class<?> type) {
    return TypeHierarchy.findNonJdkSupertypes(type).stream()
        .allMatch(FrameworkBeanFilter::isDeclaredByFramework);
  }

  private static boolean isDeclaredByFramework(Class<?> type) {
    for (String packagePrefix : FRAMEWORK_PACKAGES) {
      if (type.getName().startsWith(packagePrefix)) {
        return true;
      }
    }
    return type.getPackageName().equals(Locked.class.getPackageName())
        || isFromAncestorLoader(type);
  }

  /**
   * A class from an ancestor of the loader of {@link Locked}, such as Payara's, cannot refer to it.
   */
  private static boolean isFromAncestorLoader(Class<?> type) {
    for (ClassLoader loader = Locked.class.getClassLoader();
        loader != null;
        loader = loader.getParent()) {
      if (Objects.equals(loader.getParent(), type.getClassLoader())) {
        return true;
      }
    }
    return false;
  }
}
