package dev.latchkey.internal.cdi.method;

import dev.latchkey.internal.cdi.result.ResultKind;
import dev.latchkey.internal.cdi.result.ResultTypes;
import dev.latchkey.internal.engine.DefaultLockHandle;
import dev.latchkey.internal.engine.MultiKeyRequest;
import dev.latchkey.internal.runtime.FutureAdapter;
import dev.latchkey.internal.runtime.UniAdapter;
import dev.latchkey.internal.scope.ScopeExtension;
import dev.latchkey.internal.scope.ScopeStack;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Finds unfinished work in a result whose declared type hides it. A future keeps the lock until it
 * completes, since its work is already running. A lazy value fails the call before it is consumed.
 */
final class ResultChecker {
  private final String methodName;
  private final InvocationMode invocationMode;
  private final boolean returnsConstantData;
  private final boolean requiresEnclosingLock;

  /** False where the element types were checked at deployment, to avoid a linear scan. */
  private final boolean scansContainers;

  ResultChecker(Class<?> beanClass, Method method, InvocationMode invocationMode) {
    this.methodName = LockedMethod.formatMethodName(beanClass, method);
    this.invocationMode = invocationMode;
    this.returnsConstantData = ResultTypes.returnsConstantData(method);
    this.requiresEnclosingLock = InvocationMode.requiresEnclosingLock(beanClass, method);
    this.scansContainers =
        ResultTypes.hidesElementTypes(InvocationMode.resolveReturnType(beanClass, method));
  }

  /**
   * Rejects a call of an inherited lazy method, unless its result will be consumed under the lock.
   *
   * @throws IllegalStateException if the calling locked method lacks a key of {@code request}
   */
  void checkEnclosingLock(MultiKeyRequest request, ScopeStack scopeStack) {
    if (requiresEnclosingLock && !callerHoldsKeys(request, scopeStack)) {
      throw new IllegalStateException(
          "@Locked on "
              + methodName
              + ": the work of this inherited method's result would outlive the lock. Call it, and"
              + " consume its result, in a @Locked method that has the same key.");
    }
  }

  private static boolean callerHoldsKeys(MultiKeyRequest request, ScopeStack scopeStack) {
    try {
      return scopeStack.current() instanceof DefaultLockHandle handle
          && request.keyRequests().stream().allMatch(key -> handle.findLock(key) != null);
    } catch (IllegalStateException noLockedCall) {
      return false;
    }
  }

  /**
   * Returns what the caller receives for the method's {@code result}.
   *
   * @throws IllegalStateException if the result is or contains a lazy value
   */
  @Nullable Object checkResult(Object result, ScopeExtension scope) {
    return switch (invocationMode) {
      case BLOCKING ->
          returnsConstantData || requiresEnclosingLock ? result : checkValue(result, scope);
      case UNI -> UniAdapter.mapItem(result, item -> checkValue(item, scope));
      case STAGE, STAGE_ON_CALLER_THREAD ->
          ((CompletionStage<?>) result)
              .<@Nullable Object>thenApply(item -> checkValue(item, scope));
    };
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The caller expects a future in this Object.
  private @Nullable Object checkValue(@Nullable Object value, ScopeExtension scope) {
    if (value == null) {
      return null;
    }
    ResultKind kind = ResultKind.ofValue(value);
    if (value.getClass() == CompletableFuture.class && !((CompletableFuture<?>) value).isDone()) {
      // The caller gets a copy, so that it sees a failed check, and cancelling does not release.
      CompletableFuture<@Nullable Object> checkedFuture =
          ((CompletableFuture<?>) value)
              .thenApply(
                  item -> {
                    scope.ensureHeld();
                    return checkValue(item, scope);
                  });
      scope.holdUntil(checkedFuture);
      return checkedFuture.copy();
    } else if (needsInspection(kind)) {
      inspectGraph(value, scope);
    }
    return value;
  }

  private boolean needsInspection(ResultKind kind) {
    return kind != ResultKind.PLAIN && (kind != ResultKind.CONTAINER || scansContainers);
  }

  private void inspectGraph(Object root, ScopeExtension scope) {
    Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>(4));
    Queue<Object> pending = new ArrayDeque<>(4);
    Object lazyValue = null;
    for (Object value = root; value != null; value = pending.poll()) {
      ResultKind kind = ResultKind.ofValue(value);
      if (!needsInspection(kind) || !visited.add(value)) {
        continue;
      }
      if (kind == ResultKind.LAZY) {
        // The search continues, since a future elsewhere in the result must keep the lock.
        lazyValue = value;
        closeLazyValue(value);
      } else if (kind == ResultKind.FUTURE) {
        CompletableFuture<?> future = FutureAdapter.toCompletableFuture(value);
        if (!future.isDone()) {
          scope.holdUntil(future);
        } else if (!future.isCompletedExceptionally()) {
          enqueueIfNotPlain(future.join(), pending);
        }
      } else {
        enqueueContents(kind, value, pending);
      }
    }
    if (lazyValue != null) {
      throw new IllegalStateException(
          "@Locked on "
              + methodName
              + ": its result contains a "
              + lazyValue.getClass().getName()
              + ", whose work would run after the lock is released. "
              + InvocationMode.LAZY_RESULT_REMEDY);
    }
  }

  private static void enqueueContents(ResultKind kind, Object value, Queue<Object> pending) {
    try {
      kind.getContents(value).forEach(content -> enqueueIfNotPlain(content, pending));
    } catch (InvocationTargetException responseClosed) {
      // getEntity() throws on a closed response, whose entity the caller cannot consume either.
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot inspect a " + value.getClass().getName() + ".", e);
    }
  }

  private static void enqueueIfNotPlain(@Nullable Object value, Queue<Object> pending) {
    if (value != null && ResultKind.ofValue(value) != ResultKind.PLAIN) {
      pending.add(value);
    }
  }

  /** The caller never receives the value, so it could not close its file or cursor. */
  private static void closeLazyValue(Object value) {
    if (value instanceof AutoCloseable resource) {
      try {
        resource.close();
      } catch (Exception e) {
        // The call already fails with the error that the user has to fix.
      }
    }
  }
}
