package dev.latchkey.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.latchkey.admin.ProblemException.Problem;
import dev.latchkey.internal.admin.LockQueryService;
import dev.latchkey.internal.cdi.LockEngineRegistry;
import dev.latchkey.internal.config.PropertySource;
import dev.latchkey.internal.store.InvalidCursorException;
import dev.latchkey.internal.store.LockAdmin;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdminRequestHandlerTest {
  @AutoClose
  private final LockEngineRegistry engineRegistry =
      new LockEngineRegistry(PropertySource.of(Map.of("lock.managers.my-shop.store", "memory")));

  @BeforeEach
  void openEngine() {
    engineRegistry.getOrOpenEngine("my-shop");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "not base64!", "YWJj"})
  void rejectsMalformedCursor(String cursor) {
    assertBadParameter(
        () -> createHandler(null).listLocks(null, null, cursor),
        LockAdmin.MALFORMED_CURSOR_MESSAGE);
  }

  @Test
  void errorNamesParameterAndValue() {
    assertBadParameter(
        () -> createHandler("MyShop").listLocks(null, "ten", null),
        "limit must be an integer from 1 to 1000, but is \"ten\".");
    assertBadParameter(
        () -> createHandler(null).revokeHolder("k", "1", "soon"),
        "now must be true or false, but is \"soon\".");
    assertBadParameter(
        () -> createHandler("billing"), "manager must be one of \"my-shop\", but is \"billing\".");
  }

  @Test
  void reportsStoreMessageForInvalidCursor() {
    String message = "cursor belongs to a listing with another prefix.";

    assertBadParameter(() -> queryFailingStore(new InvalidCursorException(message)), message);
  }

  @Test
  void propagatesInternalIllegalArgumentException() {
    RuntimeException failure = new NumberFormatException("Unrelated to the cursor.");

    assertThatThrownBy(() -> queryFailingStore(failure)).isSameAs(failure);
  }

  private static void queryFailingStore(RuntimeException failure) throws Exception {
    LockAdmin admin =
        (LockAdmin)
            Proxy.newProxyInstance(
                LockAdmin.class.getClassLoader(),
                new Class<?>[] {LockAdmin.class},
                (proxy, method, arguments) -> {
                  throw failure;
                });
    AdminRequestHandler.queryListing(new LockQueryService(admin), "", 1, "YWJj");
  }

  private AdminRequestHandler createHandler(String manager) throws ProblemException {
    return new AdminRequestHandler(engineRegistry, manager, "operator");
  }

  private static void assertBadParameter(ThrowingCallable request, String expectedDetail) {
    Problem problem = catchThrowableOfType(ProblemException.class, request).toProblem();

    assertThat(problem.status()).isEqualTo(400);
    assertThat(problem.detail()).isEqualTo(expectedDetail);
  }
}
