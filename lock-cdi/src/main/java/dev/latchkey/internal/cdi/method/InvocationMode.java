package dev.latchkey.internal.cdi.method;

import dev.latchkey.internal.cdi.result.CompletionParameters;
import dev.latchkey.internal.cdi.result.ResultTypes;
import dev.latchkey.internal.cdi.type.ResolvedType;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a locked method waits for its lock, and when its work ends. */
public enum InvocationMode {
  /** Blocks; the work ends when the method returns. */
  BLOCKING,
  /** Does not block; the work ends with the returned stage. */
  STAGE,
  /** Does not block; each subscription acquires the lock. */
  UNI,
  /** Returns a stage, but blocks, since the container binds the call to its thread. */
  STAGE_ON_CALLER_THREAD;

  static final String LAZY_RESULT_REMEDY =
      "Finish the work in the method and return a value such as a List or a byte[], directly or in"
          + " a CompletionStage, a CompletableFuture or a Uni. To stream, acquire the lock with"
          + " LockManager in the code that produces the elements.";

  private static final String UNI_TYPE = "io.smallrye.mutiny.Uni";

  private static final String TIMEOUT_ANNOTATION =
      "org.eclipse.microprofile.faulttolerance.Timeout";
  private static final String EJB_ASYNCHRONOUS_ANNOTATION = "jakarta.ejb.Asynchronous";

  private static final Set<String> THREAD_BOUND_ANNOTATIONS =
      Set.of(
          "jakarta.enterprise.concurrent.Asynchronous",
          "jakarta.ejb.Stateless",
          "jakarta.ejb.Stateful",
          "jakarta.ejb.Singleton");

  /**
   * @throws IllegalArgumentException if the end of the method's work cannot be observed
   */
  static InvocationMode of(Class<?> beanClass, Method method) {
    if (ResultTypes.returnsConstantData(method)) {
      return BLOCKING;
    }
    ResolvedType returnType = resolveReturnType(beanClass, method);
    Class<?> returnClass = returnType.getRawType();
    Set<String> annotationNames =
        Stream.<AnnotatedElement>of(beanClass, method)
            .flatMap(element -> Arrays.stream(element.getAnnotations()))
            .map(annotation -> annotation.annotationType().getName())
            .collect(Collectors.toSet());
    boolean isThreadBound = !Collections.disjoint(annotationNames, THREAD_BOUND_ANNOTATIONS);
    boolean isStage =
        returnClass == CompletionStage.class || returnClass == CompletableFuture.class;
    boolean isUni = returnClass.getName().equals(UNI_TYPE);
    if ((isStage || isUni) && annotationNames.contains(TIMEOUT_ANNOTATION)) {
      // @Timeout runs inside LockedInterceptor, and completes the result before the work ends.
      throw new IllegalArgumentException(
          "after its @Timeout the work of this "
              + returnClass.getSimpleName()
              + " would continue without the lock. Put @Timeout on a caller in another bean.");
    } else if (isSuspendFunction(method)) {
      throw new IllegalArgumentException(
          "the work of this suspend function would outlive the lock. " + LAZY_RESULT_REMEDY);
    } else if (isStage) {
      rejectLazyType(getItemType(returnType));
      return isThreadBound ? STAGE_ON_CALLER_THREAD : STAGE;
    } else if (isUni && !isThreadBound) {
      rejectLazyType(getItemType(returnType));
      return UNI;
    }
    // The container has already moved such a call to its own thread; the Future only wraps a value.
    boolean isEjbFuture =
        returnClass == Future.class && annotationNames.contains(EJB_ASYNCHRONOUS_ANNOTATION);
    if (isEjbFuture) {
      rejectLazyType(getItemType(returnType));
    } else if (!requiresEnclosingLock(beanClass, method)) {
      rejectLazyType(returnType);
    }
    Optional<Class<?>> completionType = CompletionParameters.findCompletionType(beanClass, method);
    if (completionType.isPresent()) {
      throw new IllegalArgumentException(
          "the work that reports to its "
              + completionType.get().getSimpleName()
              + " parameter would outlive the lock. Move the work and @Locked to a method of"
              + " another bean that returns the result, or a CompletionStage or a Uni that"
              + " completes when the work has ended.");
    }
    return BLOCKING;
  }

  /**
   * Returns whether {@code method} has a lazy result that the application cannot change: it is
   * inherited, as by a Panache repository, and only a class-level annotation covers it. It does not
   * fail deployment, and may be called only by a locked method that holds its keys.
   */
  static boolean requiresEnclosingLock(Class<?> beanClass, Method method) {
    ResolvedType returnType = resolveReturnType(beanClass, method);
    return !LockedAnnotationResolver.findOnClass(beanClass).isEmpty()
        && LockedAnnotationResolver.findOnMethod(method).isEmpty()
        && !ResultTypes.returnsConstantData(method)
        && !isFutureType(returnType.getRawType())
        && ResultTypes.findLazyType(returnType).isPresent()
        && isInherited(beanClass, method);
  }

  private static boolean isFutureType(Class<?> type) {
    return Future.class.isAssignableFrom(type)
        || CompletionStage.class.isAssignableFrom(type)
        || type.getName().equals(UNI_TYPE);
  }

  /** Includes an override of a default method, which Panache generates at build time. */
  private static boolean isInherited(Class<?> beanClass, Method method) {
    return method.getDeclaringClass() != beanClass
        || TypeHierarchy.findNonJdkSupertypes(beanClass).stream()
            .flatMap(supertype -> Arrays.stream(supertype.getDeclaredMethods()))
            .anyMatch(
                inherited ->
                    inherited.isDefault()
                        && LockedAnnotationResolver.hasOverridingSignature(method, inherited));
  }

  private static void rejectLazyType(ResolvedType valueType) {
    Optional<Class<?>> lazyType = ResultTypes.findLazyType(valueType);
    if (lazyType.isPresent()) {
      throw new IllegalArgumentException(
          "the work of this "
              + lazyType.get().getSimpleName()
              + (lazyType.get() == valueType.getRawType()
                  ? ""
                  : " in " + valueType.getRawType().getSimpleName())
              + " would outlive the lock. "
              + LAZY_RESULT_REMEDY);
    }
  }

  private static ResolvedType getItemType(ResolvedType futureType) {
    return futureType.resolveType(futureType.getRawType().getTypeParameters()[0]);
  }

  /** Returns the type of the value that the caller receives, after any stage or Uni completes. */
  Class<?> getValueType(Class<?> beanClass, Method method) {
    ResolvedType returnType = resolveReturnType(beanClass, method);
    return this == BLOCKING ? returnType.getRawType() : getItemType(returnType).getRawType();
  }

  static ResolvedType resolveReturnType(Class<?> beanClass, Method method) {
    return new ResolvedType(beanClass).resolveType(method.getGenericReturnType());
  }

  private static boolean isSuspendFunction(Method method) {
    return Arrays.stream(method.getParameterTypes())
        .anyMatch(type -> type.getName().equals("kotlin.coroutines.Continuation"));
  }
}
