package dev.latchkey.internal.cdi.method;

import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.Locked;
import dev.latchkey.internal.config.PropertySource;
import dev.latchkey.internal.engine.DefaultLockHandle;
import dev.latchkey.internal.engine.LockEngine;
import dev.latchkey.internal.engine.MultiKeyRequest;
import dev.latchkey.internal.runtime.UniAdapter;
import dev.latchkey.internal.scope.AsyncLockExecutor;
import dev.latchkey.internal.scope.ScopeExtension;
import dev.latchkey.internal.scope.ScopeStack;
import jakarta.interceptor.InvocationContext;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A method's {@link Locked} annotations and signature, validated and compiled once. Immutable. */
public final class LockedMethod {
  /** The handle's key in the context data, which follows an invocation to any thread. */
  private static final String HANDLE_KEY = "dev.latchkey.internal.handle";

  private final List<LockDefinition> definitions;
  private final InvocationMode invocationMode;
  private final ResultChecker resultChecker;

  /** Supplies the result of a skipped call; null if a busy key throws. */
  private final @Nullable Supplier<@Nullable Object> busyFallback;

  /**
   * @throws IllegalArgumentException naming the class, the method, the attribute and the remedy
   */
  LockedMethod(
      Class<?> beanClass,
      Method method,
      List<Locked> annotations,
      Function<String, LockEngine> engineLookup,
      PropertySource properties) {
    LockedAttributeParser parser =
        new LockedAttributeParser(formatMethodName(beanClass, method), properties);
    this.definitions =
        annotations.stream()
            .map(locked -> new LockDefinition(locked, beanClass, method, engineLookup, parser))
            .toList();
    definitions.forEach(definition -> definitions.forEach(definition::validatePermitsMatch));
    this.invocationMode =
        parser.parseAttribute("return type", () -> InvocationMode.of(beanClass, method));
    this.resultChecker = new ResultChecker(beanClass, method, invocationMode);
    this.busyFallback =
        parser.parseBusyFallback(annotations, invocationMode.getValueType(beanClass, method));
  }

  public static String formatMethodName(Class<?> beanClass, Method method) {
    return beanClass.getName() + "." + method.getName();
  }

  /**
   * Throws {@link LockLostException} if a lock that {@link #invoke} acquired for {@code invocation}
   * is lost.
   */
  public static void ensureNotLost(InvocationContext invocation) {
    if (invocation.getContextData().get(HANDLE_KEY) instanceof DefaultLockHandle handle) {
      handle.ensureNotLost();
    }
  }

  /** Proceeds with {@code invocation} under this method's locks. */
  public @Nullable Object invoke(InvocationContext invocation, InvocationEnvironment environment)
      throws Exception {
    MultiKeyRequest request = createRequest(invocation.getParameters());
    ScopeStack scopeStack = environment.scopeStack();
    resultChecker.checkEnclosingLock(request, scopeStack);
    AsyncLockExecutor asyncExecutor = environment.asyncExecutor();
    return switch (invocationMode) {
      case BLOCKING ->
          environment
              .blockingExecutor()
              .<@Nullable Object, Exception>executeWithLock(
                  request,
                  handle -> {
                    attachHandle(invocation, handle);
                    return environment.runtime().proceedBlocking(invocation, scopeStack);
                  },
                  busyFallback);
      case STAGE ->
          asyncExecutor.executeWithLock(
              request,
              environment.captureContext(),
              callerFuture -> (CompletionStage<?>) proceedAsync(invocation, scopeStack),
              busyFallback);
      case UNI -> {
        Executor callerContext = environment.captureContext();
        yield UniAdapter.createLockedUni(
            body -> asyncExecutor.executeWithLock(request, callerContext, body, busyFallback),
            () -> proceedAsync(invocation, scopeStack),
            environment::captureContext,
            scopeStack);
      }
      case STAGE_ON_CALLER_THREAD ->
          asyncExecutor.executeOnCallerThread(
              request,
              callerFuture -> (CompletionStage<?>) proceedAsync(invocation, scopeStack),
              busyFallback);
    };
  }

  /** Returns what the caller receives for {@code result}; see {@link ResultChecker}. */
  public @Nullable Object checkResult(Object result, ScopeExtension scope) {
    return resultChecker.checkResult(result, scope);
  }

  public List<KeyDefinition> getKeyDefinitions() {
    return definitions.stream()
        .flatMap(definition -> definition.getKeyDefinitions().stream())
        .toList();
  }

  public InvocationMode getInvocationMode() {
    return invocationMode;
  }

  /**
   * Returns the request for the keys of all annotations.
   *
   * @throws IllegalArgumentException if one of {@code arguments} cannot be part of a key
   */
  public MultiKeyRequest createRequest(@Nullable Object[] arguments) {
    MultiKeyRequest request = definitions.getFirst().createRequest(arguments);
    for (int i = 1; i < definitions.size(); i++) {
      request = request.merge(definitions.get(i).createRequest(arguments));
    }
    return request;
  }

  private static Object proceedAsync(InvocationContext invocation, ScopeStack scopeStack)
      throws Exception {
    attachHandle(invocation, scopeStack.current());
    return invocation.proceed();
  }

  private static void attachHandle(InvocationContext invocation, LockHandle handle) {
    invocation.getContextData().put(HANDLE_KEY, handle);
  }
}
