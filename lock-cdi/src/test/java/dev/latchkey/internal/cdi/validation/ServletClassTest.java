package dev.latchkey.internal.cdi.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.LockEngineRegistry;
import dev.latchkey.internal.cdi.method.LockedMethod;
import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import dev.latchkey.internal.config.PropertySource;
import dev.latchkey.internal.runtime.RuntimeAdapter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServlet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A class-level annotation also covers the methods inherited from the Servlet API. */
class ServletClassTest {
  @AutoClose
  private final LockEngineRegistry engineRegistry =
      new LockEngineRegistry(PropertySource.of(Map.of("lock.store", "memory")));

  private final LockedMethodRegistry methodRegistry =
      new LockedMethodRegistry(engineRegistry::getOrOpenEngine, engineRegistry.getPropertySource());

  @Locked(key = "servlet")
  static class LockedServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;
  }

  @Locked(key = "filter")
  static class LockedFilter extends HttpFilter {
    private static final long serialVersionUID = 1L;
  }

  @ParameterizedTest
  @ValueSource(classes = {LockedServlet.class, LockedFilter.class})
  void acceptsInheritedMethods(Class<?> beanClass) {
    List<String> errors = new ArrayList<>();

    new BeanClassValidator(beanClass, errors::add).validateMethods(methodRegistry);
    new InterceptionValidator(
            LockedClassIndex.EMPTY, RuntimeAdapter.detect(), methodRegistry, errors::add)
        .validateInterceptedClass(beanClass);

    assertThat(errors).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(classes = {LockedServlet.class, LockedFilter.class})
  void returnsInitParameterNamesUnchanged(Class<?> beanClass) throws NoSuchMethodException {
    LockedMethod method =
        methodRegistry
            .findLockedMethod(beanClass, beanClass.getMethod("getInitParameterNames"))
            .orElseThrow();
    Enumeration<String> names = Collections.enumeration(List.of("name"));

    assertThat(method.checkResult(names, null)).isSameAs(names);
  }
}
