package dev.latchkey;

import jakarta.enterprise.util.Nonbinding;
import jakarta.inject.Qualifier;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Selects a named {@link LockManager}: {@code @Inject @LockResource("billing") LockManager}. */
@Documented
@Qualifier
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
public @interface LockResource {
  /** The name in the manager's {@code lock.managers.<name>.*} properties. */
  @Nonbinding
  String value();
}
