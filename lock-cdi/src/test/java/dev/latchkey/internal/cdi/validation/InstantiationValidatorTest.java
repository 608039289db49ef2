package dev.latchkey.internal.cdi.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.internal.cdi.validation.InstantiationFixtures.Service;
import dev.latchkey.internal.cdi.validation.InstantiationFixtures.UnsafeCaller;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstantiationValidatorTest {
  private static List<String> collectErrors(Class<?> caller) {
    return InstantiationValidator.findUnlockedUses(caller, List.of(Service.class)).stream()
        .map(error -> error.replace(InstantiationFixtures.class.getName() + "$", ""))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "the constructor of UnsafeCaller,stored in the field service",
    "UnsafeCaller.callDirectly,run is called on it",
    "UnsafeCaller.callThroughInterface,run is called on it",
    "UnsafeCaller.callInLambda,run is called on it",
    "UnsafeCaller.createReference,run is called on it",
    "UnsafeCaller.createService,run is called on it",
    "UnsafeCaller.storeInStaticField,stored in the field shared",
    "UnsafeCaller.passToExecutor,passed to java.util.concurrent.Executor.execute",
    "UnsafeCaller.passToConstructor,passed to the constructor of java.lang.Thread",
    "UnsafeCaller.callConstructorReference,constructor reference",
    "UnsafeCaller$1.run,run is called on it"
  })
  void reportsCreatorUseAndRemedy(String creator, String use) {
    assertThat(collectErrors(UnsafeCaller.class))
        .filteredOn(error -> error.startsWith("@Locked on Service: " + creator + " creates"))
        .singleElement()
        .asString()
        .contains(use, "Inject the bean");
  }

  @ParameterizedTest
  @ValueSource(classes = {InstantiationFixtures.SafeCaller.class, Service.class})
  void acceptsInstancesThatAreInterceptedOrNeverRunALockedMethod(Class<?> caller) {
    assertThat(collectErrors(caller)).isEmpty();
  }

  @Test
  void reportsANonBeanWithAnInheritedLockOrACustomBinding() {
    assertThat(collectErrors(InstantiationFixtures.NonBeanCaller.class))
        .satisfiesExactly(
            error -> assertThat(error).contains("Inheriting: NonBeanCaller.callInheritedMethod"),
            error ->
                assertThat(error).contains("WithBinding: NonBeanCaller.callMethodWithBinding"));
  }

  @Test
  void acceptsAnInstanceThatATestClassCreates() {
    new Service().run();

    assertThat(collectErrors(InstantiationValidatorTest.class)).isEmpty();
  }
}
