package dev.latchkey.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.internal.scope.ScopeStack;
import dev.latchkey.internal.scope.TransactionAdapter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Several applications on one server, undeployed in any order. */
class PayaraTransactionHookTest {
  static final class TransactionManager {
    @SuppressWarnings("ThreadLocalUsage") // As Payara declares it.
    final ThreadLocal<Object> transactions = new ThreadLocal<>();
  }

  @ParameterizedTest
  @CsvSource({"0,1,2", "0,2,1", "1,0,2", "1,2,0", "2,0,1", "2,1,0"})
  void uninstallRestoresThreadLocalAndKeepsOpenTransaction(int first, int second, int third)
      throws ReflectiveOperationException {
    TransactionManager manager = new TransactionManager();
    ThreadLocal<Object> original = manager.transactions;
    original.set("open transaction");
    List<PayaraTransactionHook> hooks = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      hooks.add(PayaraTransactionHook.install(manager, new ScopeStack(TransactionAdapter.NONE)));
    }

    for (int index : List.of(first, second, third)) {
      assertThat(manager.transactions).isNotSameAs(original);
      hooks.get(index).uninstall();
      assertThat(manager.transactions.get()).isEqualTo("open transaction");
    }

    assertThat(manager.transactions).isSameAs(original);
  }
}
