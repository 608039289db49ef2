package dev.latchkey.internal.cdi.validation;

import dev.latchkey.LockMode;
import dev.latchkey.Locked;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.inject.Stereotype;
import jakarta.inject.Inject;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Beans for {@link SelfInvocationValidatorTest}. Their bytecode is analyzed but never run. */
@SuppressWarnings({
  "unused",
  "UnnecessaryAssignment",
  "FutureReturnValueIgnored",
  "ReturnValueIgnored",
  "OptionalMapUnusedValue",
  "OptionalOfRedundantMethod",
  "UnnecessaryLambda",
  "UnnecessaryAnonymousClass"
})
final class SelfInvocationFixtures {
  private SelfInvocationFixtures() {}

  public static class Order {
    private long id;

    public long getId() {
      return id;
    }

    public void setId(long id) {
      this.id = id;
    }
  }

  interface WithDefault {
    void save(long id);

    default void callFromDefaultMethod() {
      save(1);
    }
  }

  abstract static class Base {
    @Locked(key = "order:{id}")
    public void save(long id) {}

    @Locked(key = "order:{id}", mode = LockMode.SHARED)
    void read(long id) {}

    @Locked(key = "order:{order.id}")
    void saveOrder(Order order) {}

    @Locked(key = "order:{id}")
    CompletionStage<String> saveAsync(long id) {
      return new CompletableFuture<>();
    }
  }

  abstract static class CallingBase extends Base {
    void callFromSuperclass() {
      save(1);
    }
  }

  /** Every caller bypasses the interceptor without holding the key. */
  public static class Unsafe extends CallingBase implements WithDefault, Consumer<String> {
    private final Unsafe alias = this;

    Unsafe() {
      save(1);
    }

    @Inject
    void callFromInitializer(Executor executor) {
      save(1);
    }

    @PostConstruct
    private void callFromCallback() {
      save(1);
    }

    void callDirectly() {
      save(1);
    }

    void callInLambda(List<Long> ids) {
      ids.forEach(id -> save(id + 1));
    }

    Consumer<Long> callByReference() {
      return this::save;
    }

    void callThroughLocal() {
      Object local = this;
      ((WithDefault) local).save(1);
    }

    void callThroughBranch(Unsafe other) {
      (other == null ? this : other).save(1);
    }

    void callThroughField() {
      alias.save(1);
    }

    void callThroughReturnValue() {
      getSelf().save(1);
    }

    Unsafe getSelf() {
      return this;
    }

    void callThroughBridge() {
      Consumer<String> consumer = this;
      consumer.accept("a");
    }

    @Override
    @Locked(key = "k")
    public void accept(String text) {}

    void callThroughOptional() {
      Optional.of(this).map(Unsafe::loadAll);
    }

    void callThroughStream() {
      Stream.of(this).filter(Objects::nonNull).forEach(bean -> bean.save(1));
    }

    void callThroughVarargs(Unsafe other) {
      Stream.of(other, this).map(Unsafe::loadAll).toList();
    }

    void callThroughListElement() {
      for (Unsafe bean : List.of(this)) {
        bean.save(1);
      }
    }

    void callThroughUnboundReference() {
      BiConsumer<Unsafe, Long> action = Unsafe::save;
      action.accept(this, 1L);
    }

    void callAsFunctionalArgument(List<String> items) {
      items.forEach(this);
    }

    @Locked(key = "all")
    String loadAll() {
      return "all";
    }

    void callOnSuper() {
      super.read(1);
    }

    void callThroughHelpers() {
      callFromPrivateHelper();
      callFromStaticHelper(this);
      new Inner().new Nested().callFromInnerClass();
    }

    private void callFromPrivateHelper() {
      save(1);
    }

    private static void callFromStaticHelper(Unsafe bean) {
      bean.save(1);
    }

    Runnable createAnonymous() {
      return new Runnable() {
        @Override
        public void run() {
          save(1);
        }
      };
    }

    class Inner {
      class Nested {
        void callFromInnerClass() {
          Unsafe.this.save(1);
        }
      }
    }

    @Locked(key = "order:{id}")
    void callWithOtherArgument(long id, long other) {
      save(other);
    }

    @Locked(key = "order:{id}")
    void callWithReassignedArgument(long id, boolean next) {
      if (next) {
        id++;
      }
      save(id);
    }

    @Locked(key = "order:{order.id}")
    void callWithMutatedProperty(Order order) {
      order.setId(2);
      saveOrder(order);
    }

    @Locked(key = "order:{ids}")
    void callWithMutatedCollection(List<Long> ids) {
      ids.add(2L);
      ids.forEach(this::save);
    }

    @Locked(key = "user:{id}")
    void callWithOtherTemplate(long id) {
      save(id);
    }

    @Locked(key = "order:{id}", manager = "second")
    void callWithOtherManager(long id) {
      save(id);
    }

    @Locked(key = "order:{id}", mode = LockMode.SHARED)
    void callWithWeakerMode(long id) {
      save(id);
    }

    @Locked(key = "order:{id}", permits = 2)
    void callWithSemaphore(long id) {
      save(id);
    }

    @Locked(key = "order:{id}")
    void callInDeferredLambda(long id, Executor executor) {
      executor.execute(() -> save(id));
    }

    @Locked(key = "order:{id}")
    Object callInLazyStream(long id) {
      return Stream.of(1).peek(element -> save(id));
    }

    @Locked(key = "order:{id}")
    void callAsyncMethod(long id) {
      saveAsync(id);
    }
  }

  /** Every call is intercepted, or made with the key held. */
  public static class Safe extends Base implements Function<String, String> {
    @Inject Safe injected = this;
    private Safe assigned = this;

    @Inject
    void setSelf(Safe self) {
      assigned = self;
    }

    void callOnOtherInstances(Safe other) {
      injected.save(1);
      assigned.save(1);
      other.save(1);
      List.of(1L).forEach(injected::save);
      Optional.of(this).map(bean -> bean.injected).ifPresent(bean -> bean.save(1));
      Stream.of(other).forEach(bean -> bean.save(1));
      Optional.of("a").map(injected);
    }

    @Override
    @Locked(key = "k")
    public String apply(String text) {
      return text;
    }

    @Override
    @Locked(key = "order:{id}")
    public void save(long id) {
      super.save(id);
    }

    @Override
    @Locked(key = "order:{id}")
    CompletionStage<String> saveAsync(long id) {
      return super.saveAsync(id);
    }

    @Locked(key = {"other", "${prefix:order}:{1}"})
    void callWithRenamedBoxedArgument(String text, Long number) {
      save(number);
      read(number);
      recurse(number, 3);
    }

    private void recurse(long id, int depth) {
      if (depth > 0) {
        recurse(id, depth - 1);
      }
      save(id);
    }

    @Locked(key = "order:{order.id}")
    void callWithProperty(Order order) {
      save(order.getId());
      saveOrder(order);
    }

    @Locked(key = "order:{ids}")
    void callWithElements(List<Long> ids) {
      for (long id : ids) {
        save(id);
      }
      ids.forEach(this::save);
    }

    @Locked(key = "order:{id}")
    void callInFunctionAppliedToThis(long id) {
      Optional.of(this).ifPresent(bean -> bean.save(id));
      BiConsumer<Safe, Long> action = Safe::save;
      action.accept(this, id);
    }

    @Locked(key = "k")
    Object callAsSynchronousFunctionalArgument() {
      return Optional.of("a").map(this);
    }

    @Locked(key = "order:{id}")
    Object callInSynchronousLambdas(long id, List<String> items) {
      items.forEach(item -> save(id));
      return items.stream().peek(item -> read(id)).collect(Collectors.toList());
    }
  }

  @Stereotype
  @Locked(key = "k")
  @Retention(RetentionPolicy.RUNTIME)
  @interface Serialized {}

  static class Unannotated {
    void first() {}
  }

  @Serialized
  static class ClassLevel extends Unannotated {
    void second() {
      callFromSharedHelper();
      walkCauses(new Exception());
    }

    @Override
    @Locked(key = "other")
    void first() {
      super.first();
    }

    void third() {}

    private void callFromSharedHelper() {
      third();
    }

    private void walkCauses(Throwable cause) {
      if (cause != null) {
        walkCauses(cause.getCause());
      }
      third();
    }
  }

  @Serialized
  static class UnsafeClassLevel extends ClassLevel {
    @Locked(key = "other")
    void callWithOtherKey() {
      third();
    }

    @PostConstruct
    void callFromCallback() {
      third();
    }
  }
}
