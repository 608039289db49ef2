package dev.latchkey.internal.runtime;

import dev.latchkey.internal.scope.ScopeStack;
import dev.latchkey.internal.util.ClassPath;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.reflect.Field;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Guards every transaction that begins under a lock on Payara, which has no event or SPI for that.
 *
 * <p>{@code UserTransaction}, {@code TransactionManager}, {@code @Transactional} and the EJB
 * container all delegate to one server-wide manager, which stores the new transaction in a {@code
 * ThreadLocal}. This class decorates that {@code ThreadLocal} until the application stops.
 *
 * <p>The hooks of several applications form a linked list. They have different class loaders, so
 * they unlink each other through a JDK interface, {@link BiConsumer}. The list is modified only
 * under the transaction manager's monitor, and read by any thread.
 */
final class PayaraTransactionHook extends ThreadLocal<@Nullable Object>
    implements BiConsumer<Object, ThreadLocal<@Nullable Object>> {
  private static final Logger LOG = System.getLogger(PayaraTransactionHook.class.getName());
  private static final String GLOBALS_CLASS = "org.glassfish.internal.api.Globals";
  private static final String TRANSACTION_MANAGER_CLASS =
      "com.sun.enterprise.transaction.api.JavaEETransactionManager";

  private final Object transactionManager;
  private final Field transactionsField;
  private final ScopeStack scopeStack;
  private volatile ThreadLocal<@Nullable Object> delegate;

  private PayaraTransactionHook(
      Object transactionManager, Field transactionsField, ScopeStack scopeStack)
      throws IllegalAccessException {
    this.transactionManager = transactionManager;
    this.transactionsField = transactionsField;
    this.scopeStack = scopeStack;
    this.delegate = readHead();
  }

  /** Returns the installed hook, or null on another runtime. */
  static @Nullable PayaraTransactionHook installIfPayara(ScopeStack scopeStack) {
    if (!ClassPath.hasClass(GLOBALS_CLASS)) {
      return null;
    }
    try {
      return install(
          Class.forName(GLOBALS_CLASS)
              .getMethod("get", Class.class)
              .invoke(null, Class.forName(TRANSACTION_MANAGER_CLASS)),
          scopeStack);
    } catch (ReflectiveOperationException e) {
      LOG.log(
          Level.WARNING,
          "Cannot observe this server's transaction manager, so a lost lock rolls back only the"
              + " transactions of @Transactional methods and annotated EJBs. Call ensureHeld()"
              + " before any other commit.",
          e);
      return null;
    }
  }

  @SuppressWarnings("ThreadLocalUsage") // The manager's field stores it.
  static PayaraTransactionHook install(Object transactionManager, ScopeStack scopeStack)
      throws ReflectiveOperationException {
    Field field = transactionManager.getClass().getDeclaredField("transactions");
    field.setAccessible(true);
    // The manager is the only monitor that all applications share.
    synchronized (transactionManager) {
      PayaraTransactionHook hook = new PayaraTransactionHook(transactionManager, field, scopeStack);
      field.set(transactionManager, hook);
      return hook;
    }
  }

  /** Unlinks this hook, so that the server retains no reference to the application. */
  void uninstall() {
    synchronized (transactionManager) {
      try {
        ThreadLocal<@Nullable Object> head = readHead();
        if (equals(head)) {
          transactionsField.set(transactionManager, delegate);
        } else {
          unlinkAfter(head, this, delegate);
        }
      } catch (IllegalAccessException e) {
        throw new IllegalStateException("Cannot restore " + transactionsField + ".", e);
      }
    }
  }

  /** Replaces {@code removedHook} with its {@code successor} in the list after this hook. */
  @Override
  public void accept(Object removedHook, ThreadLocal<@Nullable Object> successor) {
    if (delegate.equals(removedHook)) {
      delegate = successor;
    } else {
      unlinkAfter(delegate, removedHook, successor);
    }
  }

  @Override
  public @Nullable Object get() {
    return delegate.get();
  }

  @Override
  public void set(@Nullable Object transaction) {
    delegate.set(transaction);
    if (transaction != null && scopeStack.hasOpenScope() && !isResuming()) {
      scopeStack.guardTransaction();
    }
  }

  @Override
  public void remove() {
    delegate.remove();
  }

  /** A caller's transaction that resumes after {@code REQUIRES_NEW} did no work under the lock. */
  private boolean isResuming() {
    String managerClass = transactionManager.getClass().getName();
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .dropWhile(frame -> !frame.getClassName().equals(managerClass))
                    .takeWhile(frame -> frame.getClassName().equals(managerClass))
                    .anyMatch(frame -> frame.getMethodName().equals("resume")));
  }

  @SuppressWarnings("unchecked") // The hook passes the values through unchanged.
  private ThreadLocal<@Nullable Object> readHead() throws IllegalAccessException {
    return (ThreadLocal<@Nullable Object>) transactionsField.get(transactionManager);
  }

  @SuppressWarnings("unchecked") // Only hooks implement BiConsumer.
  private static void unlinkAfter(Object node, Object removedHook, Object successor) {
    if (node instanceof BiConsumer<?, ?> hook) {
      ((BiConsumer<Object, Object>) hook).accept(removedHook, successor);
    }
  }
}
