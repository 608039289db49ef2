package dev.latchkey.internal.cdi.payara;

import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.method.LockedAnnotationResolver;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.WithAnnotations;
import jakarta.enterprise.inject.spi.configurator.AnnotatedTypeConfigurator;
import java.lang.annotation.Annotation;

/**
 * Leaves one {@link Locked} binding per method in Weld's metadata. Weld accumulates repeatable
 * bindings where the more specific one should override, and then rejects the duplicates. The
 * effective annotations are read by reflection, so it does not matter which binding remains.
 * Quarkus neither needs nor loads this.
 */
public class RepeatedBindingExtension implements Extension {
  <T> void removeDuplicateBindings(
      @Observes @WithAnnotations({Locked.class, Locked.List.class}) ProcessAnnotatedType<T> event) {
    Class<T> beanClass = event.getAnnotatedType().getJavaClass();
    AnnotatedTypeConfigurator<T> type = event.configureAnnotatedType();
    if (!LockedAnnotationResolver.findOnStereotypes(beanClass).isEmpty()) {
      type.remove(RepeatedBindingExtension::isLockedAnnotation);
    }
    boolean coveredByClass = !LockedAnnotationResolver.findOnClass(beanClass).isEmpty();
    for (var method : type.methods()) {
      Locked[] annotations =
          method.getAnnotated().getJavaMember().getAnnotationsByType(Locked.class);
      if (annotations.length > 0) {
        method.remove(RepeatedBindingExtension::isLockedAnnotation);
        if (!coveredByClass) {
          method.add(annotations[0]);
        }
      }
    }
  }

  private static boolean isLockedAnnotation(Annotation annotation) {
    return annotation instanceof Locked || annotation instanceof Locked.List;
  }
}
