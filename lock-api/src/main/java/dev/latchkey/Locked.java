package dev.latchkey;

import jakarta.enterprise.util.Nonbinding;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Holds a distributed lock while a bean's method runs.
 *
 * <pre>
 * &#64;Locked(key = "order:{userId}", waitFor = "0")
 * &#64;Transactional
 * public Order placeOrder(long voucherId, String userId) { ... }
 * </pre>
 *
 * <p>The lock is acquired before the method's transaction begins, and released once both the method
 * and any transaction that it joined have ended. If the lock cannot be acquired, the method does
 * not run, and the call throws {@link LockBusyException} or {@link LockUnavailableException}. If
 * the lock is known to be lost before the commit, the transaction rolls back and the call throws
 * {@link LockLostException}. Inject {@link LockContext} to read the fencing token.
 *
 * <p>A method that returns {@code CompletionStage}, {@code CompletableFuture} or {@code Uni} holds
 * the lock until its result completes.
 *
 * <p>An annotation on a method overrides one on its class, which overrides one on a stereotype.
 * Repeated annotations on a method form one all-or-nothing acquisition, with the shortest of their
 * wait timeouts.
 *
 * <p>Durations have a format such as {@code 250ms}, {@code 5s}, {@code 2m}, {@code 1h}, {@code
 * PT5S} or {@code 0}. Every string may contain {@code ${config.property}} or {@code
 * ${config.property:default}}. An invalid annotation fails the deployment.
 */
@Documented
@Inherited
@InterceptorBinding
@Repeatable(Locked.List.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Locked {
  /**
   * The key templates. Either all keys are acquired, or none. A template may contain placeholders:
   *
   * <ul>
   *   <li>{@code {userId}} is the parameter with that name or that {@link LockKey}.
   *   <li>{@code {0}} is the first parameter.
   *   <li>{@code {order.customer.id}} navigates record components, getters and public fields.
   * </ul>
   *
   * <p>A collection or array yields one key per distinct element. A doubled brace is a literal
   * brace.
   */
  @Nonbinding
  String[] key();

  /**
   * The timeout for acquiring all keys: {@code 0} does not wait for a busy key, and {@code forever}
   * waits indefinitely. Defaults to {@code lock.wait}, or to {@code 0} with {@link #holdAtLeast} or
   * {@link OnBusy#SKIP}.
   */
  @Nonbinding
  String waitFor() default "";

  /**
   * The time after which the lock expires unless it is renewed, for example because the holder's
   * node crashed. At least {@code 10ms}. Defaults to {@code lock.lease}.
   */
  @Nonbinding
  String lease() default "";

  /**
   * Whether the lease is renewed automatically. If false, the lock expires at the end of the lease,
   * even if the method is still running.
   */
  @Nonbinding
  boolean renew() default true;

  /**
   * The maximum hold time, or {@code forever}. When it elapses, the lock is lost and the key is
   * freed; the method is not interrupted. Defaults to {@code lock.max-hold}, or to no limit if
   * {@link #renew} is false.
   */
  @Nonbinding
  String maxHold() default "";

  /** Whether the lock is exclusive (a write lock) or shared (a read lock). */
  @Nonbinding
  LockMode mode() default LockMode.EXCLUSIVE;

  /**
   * The maximum number of concurrent holders. A value above 1 makes the lock a semaphore, and
   * cannot be combined with {@link LockMode#SHARED} or a quorum. All callers of a key must specify
   * the same value.
   */
  @Nonbinding
  int permits() default 1;

  /**
   * Whether waiters acquire the lock in order of arrival, across nodes. Not supported with a
   * quorum.
   */
  @Nonbinding
  boolean fair() default false;

  /**
   * The minimum hold time, measured from the grant. After a successful call the key stays locked
   * for the rest of this time, although the call returns immediately. An exception or a rollback
   * releases it immediately. Only for exclusive locks with one permit.
   */
  @Nonbinding
  String holdAtLeast() default "";

  /** What the call does if a key is still held when the wait timeout elapses. */
  @Nonbinding
  OnBusy onBusy() default OnBusy.THROW;

  /**
   * The name of a manager that is configured under {@code lock.managers.<name>}. Empty selects the
   * default manager.
   */
  @Nonbinding
  String manager() default "";

  /** The container for repeated {@link Locked} annotations, which the compiler generates. */
  @Documented
  @Inherited
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  @interface List {
    /** The repeated annotations. */
    Locked[] value();
  }
}
