package dev.latchkey.internal.cdi.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.internal.cdi.LockEngineRegistry;
import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import dev.latchkey.internal.cdi.validation.SelfInvocationFixtures.ClassLevel;
import dev.latchkey.internal.cdi.validation.SelfInvocationFixtures.Safe;
import dev.latchkey.internal.cdi.validation.SelfInvocationFixtures.Unsafe;
import dev.latchkey.internal.cdi.validation.SelfInvocationFixtures.UnsafeClassLevel;
import dev.latchkey.internal.config.PropertySource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelfInvocationValidatorTest {
  @AutoClose
  private final LockEngineRegistry engineRegistry =
      new LockEngineRegistry(
          PropertySource.of(
              Map.of("lock.store", "memory", "lock.managers.second.store", "memory")));

  private List<String> collectErrors(Class<?> beanClass, boolean quarkus) {
    List<String> errors = new ArrayList<>();
    SelfInvocationValidator.validateClass(
        beanClass,
        quarkus,
        new LockedMethodRegistry(
            engineRegistry::getOrOpenEngine, engineRegistry.getPropertySource()),
        errors::add);
    return errors.stream()
        .map(error -> error.replace(SelfInvocationFixtures.class.getName() + "$", ""))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "the constructor of Unsafe,save",
    "Unsafe.callFromInitializer,save",
    "Unsafe.callFromCallback,save",
    "Unsafe.callDirectly,save",
    "Unsafe.callInLambda,save",
    "Unsafe.callByReference,save",
    "Unsafe.callThroughLocal,save",
    "Unsafe.callThroughBranch,save",
    "Unsafe.callThroughField,save",
    "Unsafe.callThroughReturnValue,save",
    "Unsafe.callThroughBridge,accept",
    "Unsafe.callThroughOptional,loadAll",
    "Unsafe.callThroughStream,save",
    "Unsafe.callThroughVarargs,loadAll",
    "Unsafe.callThroughListElement,save",
    "Unsafe.callThroughUnboundReference,save",
    "Unsafe.callAsFunctionalArgument,accept",
    "Unsafe.callOnSuper,read",
    "Unsafe.callFromPrivateHelper,save",
    "Unsafe.callFromStaticHelper,save",
    "Unsafe$1.run,save",
    "Unsafe$Inner$Nested.callFromInnerClass,save",
    "CallingBase.callFromSuperclass,save",
    "WithDefault.callFromDefaultMethod,save",
    "Unsafe.callWithOtherArgument,save",
    "Unsafe.callWithReassignedArgument,save",
    "Unsafe.callWithMutatedProperty,saveOrder",
    "Unsafe.callWithMutatedCollection,save",
    "Unsafe.callWithOtherTemplate,save",
    "Unsafe.callWithOtherManager,save",
    "Unsafe.callWithWeakerMode,save",
    "Unsafe.callWithSemaphore,save",
    "Unsafe.callInDeferredLambda,save",
    "Unsafe.callInLazyStream,save",
    "Unsafe.callAsyncMethod,saveAsync"
  })
  void reportsCallerCalleeAndRemedy(String caller, String callee) {
    assertThat(collectErrors(Unsafe.class, false))
        .filteredOn(error -> error.startsWith("@Locked on Unsafe." + callee + ": " + caller))
        .singleElement()
        .asString()
        .contains("without its lock", "@Locked with the same key");
  }

  @ParameterizedTest
  @ValueSource(classes = {Safe.class, ClassLevel.class})
  void acceptsInterceptedCallsAndCallersThatHoldTheKey(Class<?> beanClass) {
    assertThat(collectErrors(beanClass, false)).isEmpty();
    assertThat(collectErrors(beanClass, true)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        DelegationFixtures.ConvertingOverloads.class,
        DelegationFixtures.SingletonOverloads.class,
        DelegationFixtures.ElementStreams.class,
        DelegationFixtures.AnnotatedHelper.class,
        DelegationFixtures.AsyncOverloads.class,
        DelegationFixtures.SelfReferences.class,
        DelegationFixtures.Accessors.class
      })
  void acceptsDelegationThatNeedsNoOtherLock(Class<?> beanClass) {
    assertThat(collectErrors(beanClass, false)).isEmpty();
    assertThat(collectErrors(beanClass, true)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "saveWithRadix",
        "deletePair",
        "saveMapped",
        "saveOtherStream",
        "reuseFunction",
        "saveThroughAnnotatedField"
      })
  void reportsDelegationWithoutTheCalleesKey(String caller) {
    assertThat(collectErrors(DelegationFixtures.OtherKeys.class, false))
        .anyMatch(error -> error.contains("OtherKeys." + caller + " calls it on this"));
  }

  @Test
  void exemptsOnlyUnannotatedAccessorsThatAnUnlockedMethodCalls() {
    assertThat(collectErrors(DelegationFixtures.Counter.class, false))
        .satisfiesExactly(
            error -> assertThat(error).contains(".getCount: ", "readWithOtherKey"),
            error -> assertThat(error).contains(".incrementCount: ", "toString"),
            error -> assertThat(error).contains(".getLockedCount: ", "toString"));
  }

  @Test
  void appliesAStereotypeToCallees() {
    assertThat(collectErrors(UnsafeClassLevel.class, false))
        .satisfiesExactly(
            error -> assertThat(error).contains(".third: UnsafeClassLevel.callWithOtherKey"),
            error -> assertThat(error).contains(".third: UnsafeClassLevel.callFromCallback"));
  }

  @Test
  void reportsOnlyConstructorInitializerAndSuperCallsOnQuarkus() {
    assertThat(collectErrors(Unsafe.class, true))
        .satisfiesExactly(
            error -> assertThat(error).contains("the constructor of Unsafe", "@PostConstruct"),
            error -> assertThat(error).contains("Unsafe.callFromInitializer"),
            error -> assertThat(error).contains("Unsafe.callOnSuper calls it on super"));
  }

  @Test
  void analyzesClassFilesNewerThanAsmSupports() throws Exception {
    assertThat(collectErrorsWithPatchedClassFiles(bytes -> bytes.putShort(6, (short) 200)))
        .isNotEmpty()
        .isEqualTo(collectErrors(Unsafe.class, false));
  }

  @Test
  void reportsAClassFileWithAnUnknownConstantPoolTag() throws Exception {
    assertThat(collectErrorsWithPatchedClassFiles(bytes -> bytes.put(10, (byte) 99)))
        .singleElement()
        .asString()
        .contains("Cannot read", "Unsafe.class");
  }

  /** Loads the fixtures unmodified, but applies {@code patch} to the bytes read as resources. */
  private List<String> collectErrorsWithPatchedClassFiles(Consumer<ByteBuffer> patch)
      throws Exception {
    URL[] classPath = {Unsafe.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader =
        new URLClassLoader(classPath, getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.startsWith(SelfInvocationFixtures.class.getName())
                    && findLoadedClass(name) == null
                ? findClass(name)
                : super.loadClass(name, resolve);
          }

          @Override
          public InputStream getResourceAsStream(String name) {
            try (InputStream input = super.getResourceAsStream(name)) {
              byte[] bytes = input.readAllBytes();
              patch.accept(ByteBuffer.wrap(bytes));
              return new ByteArrayInputStream(bytes);
            } catch (IOException e) {
              throw new AssertionError(e);
            }
          }
        }) {
      return collectErrors(loader.loadClass(Unsafe.class.getName()), false);
    }
  }
}
