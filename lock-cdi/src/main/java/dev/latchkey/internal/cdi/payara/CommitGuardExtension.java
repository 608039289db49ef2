package dev.latchkey.internal.cdi.payara;

import jakarta.ejb.Singleton;
import jakarta.ejb.Stateful;
import jakarta.ejb.Stateless;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.WithAnnotations;
import jakarta.enterprise.util.AnnotationLiteral;
import jakarta.interceptor.Interceptor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/**
 * Enables the {@link CommitGuardInterceptor}s. Quarkus neither needs nor loads this, and without
 * JTA it would reject an interceptor that is bound to {@code @Transactional}.
 */
public class CommitGuardExtension implements Extension {
  void enableInterceptors(@Observes ProcessAnnotatedType<? extends CommitGuardInterceptor> event) {
    event.configureAnnotatedType().add(new InterceptorLiteral());
  }

  /** A session bean's transactions begin with no {@code @Transactional} to bind to. */
  <T> void bindSessionBeanMethods(
      @Observes @WithAnnotations({Stateless.class, Stateful.class, Singleton.class})
          ProcessAnnotatedType<T> event) {
    if (canLoadBinding(event.getAnnotatedType().getJavaClass())) {
      event
          .configureAnnotatedType()
          .filterMethods(method -> isBusinessMethod(method.getJavaMember()))
          .forEach(method -> method.add(new CommitGuarded.Literal()));
    }
  }

  private static boolean isBusinessMethod(Method method) {
    int modifiers = method.getModifiers();
    return Modifier.isPublic(modifiers)
        && !Modifier.isStatic(modifiers)
        && !Modifier.isFinal(modifiers);
  }

  /** Another module of an EAR could not load the interceptor, and would fail to deploy. */
  private static boolean canLoadBinding(Class<?> ejbClass) {
    try {
      return Class.forName(CommitGuarded.class.getName(), false, ejbClass.getClassLoader())
          == CommitGuarded.class;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  private static final class InterceptorLiteral extends AnnotationLiteral<Interceptor>
      implements Interceptor {
    private static final long serialVersionUID = 1L;
  }
}
