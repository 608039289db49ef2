package dev.latchkey.internal.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.DeploymentException;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.UserTransaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import javax.naming.Context;
import javax.naming.NameNotFoundException;
import javax.naming.spi.InitialContextFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JtaTransactionAdapterTest {
  private static final Map<String, Object> JNDI_BINDINGS = new HashMap<>();
  private static final TransactionSynchronizationRegistry ACTIVE_REGISTRY =
      createProxy(
          TransactionSynchronizationRegistry.class,
          (proxy, method, arguments) -> Status.STATUS_ACTIVE);

  /** Serves {@link #JNDI_BINDINGS}. */
  public static final class MapContextFactory implements InitialContextFactory {
    @Override
    public Context getInitialContext(Hashtable<?, ?> environment) {
      return createProxy(
          Context.class,
          (proxy, method, arguments) -> {
            if (!JNDI_BINDINGS.containsKey((String) arguments[0])) {
              throw new NameNotFoundException();
            }
            return JNDI_BINDINGS.get((String) arguments[0]);
          });
    }
  }

  @AfterEach
  void resetJndi() {
    System.clearProperty(Context.INITIAL_CONTEXT_FACTORY);
    JNDI_BINDINGS.clear();
  }

  @Test
  void reportsNoTransactionWithoutJta() {
    assertThat(createAdapter().isTransactionActive()).isFalse();

    bindInJndi("java:comp/env", "a namespace without JTA");
    assertThat(createAdapter().isTransactionActive()).isFalse();
  }

  @Test
  void usesRegistryBean() {
    assertThat(
            createAdapter(ACTIVE_REGISTRY, createStub(TransactionManager.class))
                .isTransactionActive())
        .isTrue();
  }

  @Test
  void usesRegistryFromJndi() {
    bindInJndi("java:comp/TransactionSynchronizationRegistry", ACTIVE_REGISTRY);

    assertThat(createAdapter(createStub(UserTransaction.class)).isTransactionActive()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(classes = {TransactionManager.class, UserTransaction.class})
  void failsWithJtaBeanButNoRegistry(Class<?> jtaType) {
    assertStartupFails(createStub(jtaType));
  }

  @Test
  void failsWithJtaInJndiButNoRegistry() {
    bindInJndi("java:comp/UserTransaction", createStub(UserTransaction.class));

    assertStartupFails();
  }

  @Test
  void failsWithAmbiguousRegistryBeans() {
    assertStartupFails(ACTIVE_REGISTRY, ACTIVE_REGISTRY, createStub(TransactionManager.class));
  }

  private static void assertStartupFails(Object... beans) {
    assertThatThrownBy(() -> createAdapter(beans))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContainingAll(
            "no TransactionSynchronizationRegistry was found",
            "exactly one CDI bean",
            "java:comp/TransactionSynchronizationRegistry");
  }

  private static void bindInJndi(String name, Object resource) {
    System.setProperty(Context.INITIAL_CONTEXT_FACTORY, MapContextFactory.class.getName());
    JNDI_BINDINGS.put(name, resource);
  }

  private static JtaTransactionAdapter createAdapter(Object... beans) {
    return new JtaTransactionAdapter(
        selectBeans(TransactionSynchronizationRegistry.class, beans),
        selectBeans(TransactionManager.class, beans),
        selectBeans(UserTransaction.class, beans));
  }

  @SuppressWarnings("unchecked") // The proxy returns only instances of type.
  private static <T> Instance<T> selectBeans(Class<T> type, Object[] beans) {
    List<Object> matches = Arrays.stream(beans).filter(type::isInstance).toList();
    return createProxy(
        Instance.class,
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "isResolvable" -> matches.size() == 1;
              case "isUnsatisfied" -> matches.isEmpty();
              case "get" -> matches.getFirst();
              default -> throw new UnsupportedOperationException(method.getName());
            });
  }

  private static Object createStub(Class<?> type) {
    return createProxy(type, (proxy, method, arguments) -> null);
  }

  private static <T> T createProxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            JtaTransactionAdapterTest.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
