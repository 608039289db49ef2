package dev.latchkey.internal.cdi.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.LockEngineRegistry;
import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import dev.latchkey.internal.cdi.validation.ProducerValidator.BeanDefinition;
import dev.latchkey.internal.config.PropertySource;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.InterceptionFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("unused") // The beans are accessed only by reflection.
class ProducerValidatorTest {
  private final LockEngineRegistry engineRegistry =
      new LockEngineRegistry(PropertySource.of(Map.of("lock.store", "memory")));
  private final List<String> errors = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  @AfterEach
  void close() {
    engineRegistry.close();
  }

  private void validateProducer(
      Class<?> declaringClass, Class<?> type, BeanDefinition... otherBeans) {
    new ProducerValidator(
            List.of(otherBeans),
            new LockedMethodRegistry(
                engineRegistry::getOrOpenEngine, engineRegistry.getPropertySource()),
            errors::add,
            warnings::add)
        .validateProducedBean(
            new BeanDefinition(declaringClass, List.copyOf(TypeHierarchy.findSupertypes(type))));
  }

  @Locked(key = "k")
  static class Ledger {}

  static class Journal extends Ledger {
    @Locked(key = "{typo}")
    void write() {}
  }

  interface MethodProducer {
    Ledger produceLedger();

    String produceText();
  }

  static class FieldProducer {
    Ledger ledger;
  }

  interface BeanManagerProducer {
    Ledger produceLedger(BeanManager beans);
  }

  interface InterceptionFactoryProducer {
    Journal produceJournal(InterceptionFactory<Journal> factory);
  }

  @ParameterizedTest
  @ValueSource(classes = {MethodProducer.class, FieldProducer.class})
  void rejectsLockedClassCreatedOnlyByProducer(Class<?> declaringClass) {
    validateProducer(declaringClass, Ledger.class);

    assertThat(errors)
        .singleElement()
        .asString()
        .contains("Ledger", declaringClass.getName(), "without their lock", "giving it a scope");
    assertThat(warnings).isEmpty();
  }

  @Test
  void warnsIfProducerMayReturnInterceptedInstance() {
    validateProducer(
        MethodProducer.class,
        Ledger.class,
        new BeanDefinition(Journal.class, List.of(Ledger.class)));
    validateProducer(BeanManagerProducer.class, Ledger.class);

    assertThat(errors).isEmpty();
    assertThat(warnings).hasSize(2).allMatch(warning -> warning.contains("Unless"));
  }

  @Test
  void validatesInterceptedProducedTypeAsBean() {
    validateProducer(InterceptionFactoryProducer.class, Journal.class);

    assertThat(errors).singleElement().asString().contains("Journal.write", "{typo}");
    assertThat(warnings).isEmpty();
  }

  @Test
  void acceptsProducedTypeWithoutLocks() {
    validateProducer(MethodProducer.class, String.class);

    assertThat(errors).isEmpty();
    assertThat(warnings).isEmpty();
  }
}
