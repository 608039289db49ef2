package dev.latchkey.internal.cdi.payara;

import jakarta.enterprise.util.AnnotationLiteral;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Binds {@link CommitGuardInterceptor.Ejb}. {@link CommitGuardExtension} adds it; applications
 * never declare it.
 */
@InterceptorBinding
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface CommitGuarded {
  /** An instance of the annotation. */
  final class Literal extends AnnotationLiteral<CommitGuarded> implements CommitGuarded {
    private static final long serialVersionUID = 1L;
  }
}
