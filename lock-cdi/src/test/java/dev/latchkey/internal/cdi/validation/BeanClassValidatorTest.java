package dev.latchkey.internal.cdi.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockManager;
import dev.latchkey.LockMode;
import dev.latchkey.LockResource;
import dev.latchkey.Locked;
import dev.latchkey.OnBusy;
import dev.latchkey.internal.cdi.LockEngineRegistry;
import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import dev.latchkey.internal.config.PropertySource;
import io.quarkus.arc.NoClassInterceptors;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.inject.Stereotype;
import jakarta.inject.Inject;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("unused") // The beans are accessed only by reflection.
class BeanClassValidatorTest {
  private final LockEngineRegistry engineRegistry =
      new LockEngineRegistry(
          PropertySource.of(
              Map.of(
                  "lock.store",
                  "memory",
                  "lock.managers.second.store",
                  "memory",
                  "shop.wait",
                  "2s")));

  @AfterEach
  void close() {
    engineRegistry.close();
  }

  private List<String> collectErrors(Class<?> beanClass) {
    List<String> errors = new ArrayList<>();
    BeanClassValidator validator = new BeanClassValidator(beanClass, errors::add);
    validator.validateMethods(
        new LockedMethodRegistry(
            engineRegistry::getOrOpenEngine, engineRegistry.getPropertySource()));
    validator.validateInjectedManagers(engineRegistry::getOrOpenEngine);
    return errors;
  }

  abstract static class InvalidMethods {
    @Locked(key = "{usrId}")
    abstract void lockMisspelledParameter(String userId);

    @Locked(key = {})
    abstract void lockWithoutKey();

    @Locked(key = "k", waitFor = "5")
    abstract void lockWithUnitlessDuration();

    @Locked(key = "k", lease = "0")
    abstract void lockWithZeroLease();

    @Locked(key = "k", maxHold = "${shop.missing}")
    abstract void lockWithUnsetProperty();

    @Locked(key = "k", permits = 0)
    abstract void lockWithZeroPermits();

    @Locked(key = "k", mode = LockMode.SHARED, permits = 2)
    abstract void lockSharedWithPermits();

    @Locked(key = "k", permits = 2, holdAtLeast = "1s")
    abstract void lockPermitWithHoldAtLeast();

    @Locked(key = "k", onBusy = OnBusy.SKIP)
    abstract int skipWithIntResult();

    @Locked(key = "a", onBusy = OnBusy.SKIP)
    @Locked(key = "b")
    abstract void lockWithMixedOnBusy();

    @Locked(key = "{id}", permits = 2)
    @Locked(
        key = {"other", "{0}"},
        permits = 3)
    abstract void lockWithConflictingPermits(long id);

    @Locked(key = "{byId}")
    abstract void lockMapKey(Map<Long, String> byId);

    @Locked(key = "{weights}")
    abstract void lockDoubleKeys(List<Double> weights);

    @Locked(key = "{groups}")
    abstract void lockNestedCollection(Set<? extends List<String>> groups);

    @Locked(key = "k", manager = "nobody")
    abstract void lockWithUnknownManager();

    @Locked(key = "k")
    abstract Future<String> returnPlainFuture();

    @Locked(key = "k")
    abstract Flow.Publisher<String> returnPublisher();

    @Locked(key = "k")
    private void runPrivateMethod() {}

    @Locked(key = "k")
    static void runStaticMethod() {}

    @Locked(key = "k")
    @PostConstruct
    abstract void runLifecycleCallback();
  }

  @ParameterizedTest
  @CsvSource({
    "lockMisspelledParameter,key,Choose from: userId",
    "lockWithoutKey,key,Write one like",
    "lockWithUnitlessDuration,waitFor,has no unit",
    "lockWithZeroLease,lease,at least 10ms",
    "lockWithUnsetProperty,maxHold,shop.missing",
    "lockWithZeroPermits,permits,1 or more",
    "lockSharedWithPermits,permits=2,Remove mode=SHARED",
    "lockPermitWithHoldAtLeast,holdAtLeast,exclusive locks only",
    "skipWithIntResult,onBusy,void or Optional",
    "lockWithMixedOnBusy,onBusy,disagree",
    "lockWithConflictingPermits,permits,the same number",
    "lockMapKey,key,string form is not unique",
    "lockDoubleKeys,key,floating-point",
    "lockNestedCollection,key,string form is not unique",
    "lockWithUnknownManager,manager,lock.managers.nobody.redis.address",
    "returnPlainFuture,return type,outlive",
    "returnPublisher,return type,outlive",
    "runPrivateMethod,private,without its lock",
    "runStaticMethod,static,without its lock",
    "runLifecycleCallback,PostConstruct,without its lock"
  })
  void errorNamesClassMethodMemberAndRemedy(String method, String member, String remedy) {
    assertThat(collectErrors(InvalidMethods.class))
        .filteredOn(error -> error.matches("(?s).*InvalidMethods\\." + method + "[,:].*"))
        .singleElement()
        .asString()
        .contains(member, remedy);
  }

  @Stereotype
  @Locked(key = "account:{id}")
  @Retention(RetentionPolicy.RUNTIME)
  @interface PerAccount {}

  @PerAccount
  static class Accounts implements Consumer<Integer> {
    @PostConstruct
    void init() {}

    void debit(long id) {}

    @Override
    public void accept(Integer id) {}

    @Locked(key = "report", waitFor = "${shop.wait}", lease = "${shop.lease:1m}")
    void report() {}

    @NoClassInterceptors
    void runWithoutClassInterceptors() {}

    @Locked(key = "{ids}", permits = 2)
    @Locked(key = "{others}", permits = 3)
    @Locked(key = "{ids}", permits = 4, manager = "second")
    void lockDistinctKeys(List<?> ids, List<? extends Number> others) {}

    @Override
    public String toString() {
      return "accounts";
    }
  }

  @PerAccount
  static class AccountsSubclass extends Accounts {
    void audit(long number) {}
  }

  @Test
  void validatesClassAnnotationAgainstEveryBusinessMethod() {
    assertThat(collectErrors(Accounts.class)).isEmpty();
    assertThat(collectErrors(AccountsSubclass.class))
        .singleElement()
        .asString()
        .contains("AccountsSubclass.audit", "{id}");
  }

  interface Service<T> {
    @Locked(key = "k")
    void run(T input);
  }

  static class UnannotatedOverride implements Service<String> {
    @Override
    public void run(String input) {}
  }

  static class AnnotatedOverride implements Service<String> {
    @Override
    @Locked(key = "{input}")
    public void run(String input) {}
  }

  @Test
  void rejectsOverrideWithoutAnnotation() {
    assertThat(collectErrors(UnannotatedOverride.class))
        .singleElement()
        .asString()
        .contains("UnannotatedOverride.run", "Repeat the annotation");
    assertThat(collectErrors(AnnotatedOverride.class)).isEmpty();
  }

  interface LockedDefaultMethod {
    @Locked(key = "k")
    default void runDefaultMethod() {}
  }

  static class InheritsDefault implements LockedDefaultMethod {}

  static class OverridesDefault implements LockedDefaultMethod {
    @Override
    @Locked(key = "k")
    public void runDefaultMethod() {
      LockedDefaultMethod.super.runDefaultMethod();
    }
  }

  @Test
  void rejectsLockedDefaultMethodWithoutOverride() {
    assertThat(collectErrors(InheritsDefault.class))
        .singleElement()
        .asString()
        .contains("InheritsDefault.runDefaultMethod", "default method", "Override it");
    assertThat(collectErrors(OverridesDefault.class)).isEmpty();
  }

  static class UnknownManagerClient {
    @Inject
    @LockResource("biling")
    LockManager locks;
  }

  @Test
  void rejectsUnconfiguredInjectedManager() {
    assertThat(collectErrors(UnknownManagerClient.class))
        .singleElement()
        .asString()
        .contains("lock.managers.biling.redis.address");
  }
}
