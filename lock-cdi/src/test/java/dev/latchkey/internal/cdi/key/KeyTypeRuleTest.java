package dev.latchkey.internal.cdi.key;

import static dev.latchkey.internal.cdi.key.KeyFixtures.formatKey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.latchkey.internal.cdi.key.KeyFixtures.Account;
import dev.latchkey.internal.cdi.key.KeyFixtures.BaseEntity;
import dev.latchkey.internal.cdi.key.KeyFixtures.Box;
import dev.latchkey.internal.cdi.key.KeyFixtures.Color;
import dev.latchkey.internal.cdi.key.KeyFixtures.Digest;
import dev.latchkey.internal.cdi.key.KeyFixtures.MutableOrder;
import dev.latchkey.internal.cdi.key.KeyFixtures.Node;
import dev.latchkey.internal.cdi.key.KeyFixtures.NumericId;
import dev.latchkey.internal.cdi.key.KeyFixtures.Pair;
import dev.latchkey.internal.cdi.key.KeyFixtures.Tags;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class KeyTypeRuleTest {
  interface Signatures {
    void rejectAtStartup(
        Date date,
        Timestamp timestamp,
        Calendar calendar,
        URI uri,
        URL url,
        Path path,
        StringBuilder builder,
        Digest digest,
        Tags tags,
        Box<Map<String, String>> map,
        Box<Double> number,
        Pair<String, Box<Float>> amount,
        Box<List<Optional<Date>>> dates,
        MutableOrder order,
        Account account,
        BaseEntity base,
        Box<Account> box,
        List<Account> accounts);

    void acceptAtStartup(
        Object object,
        CharSequence text,
        Number number,
        Temporal temporal,
        ZoneId zone,
        Enum<?> constant,
        Class<?> type,
        Box<?> box,
        Box<Collection<Color>> colors,
        Box<SortedMap<Long, Integer>> quantities,
        Node recursive,
        NumericId abstractId,
        Box<BigDecimal> price,
        List<BigDecimal> amounts);
  }

  private static Method findMethod(String name) {
    return Stream.of(Signatures.class.getMethods())
        .filter(method -> method.getName().equals(name))
        .findAny()
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({
    "date,java.util.Date",
    "timestamp,java.sql.Timestamp",
    "calendar,java.util.Calendar",
    "uri,java.net.URI",
    "url,java.net.URL",
    "path,java.nio.file.Path",
    "builder,java.lang.StringBuilder",
    "digest,has a field bytes that is a byte[]",
    "tags,has a field names that is a Set",
    "map,is a Map",
    "number,floating-point",
    "amount,has a field second that has a field value that is a floating-point",
    "dates,java.util.Date",
    "order,the field status",
    "account,{account.number}",
    "base,{base.number}",
    "box,{box.value.number}",
    "accounts,the elements' number values"
  })
  void rejectsADeclaredTypeAtStartup(String parameter, String expectedMessage) {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                new KeyTemplate(
                    "{" + parameter + "}", Signatures.class, findMethod("rejectAtStartup")))
        .withMessageContaining(expectedMessage);
  }

  @Test
  void acceptsADeclaredTypeThatHasValidValues() {
    Method method = findMethod("acceptAtStartup");
    for (var parameter : method.getParameters()) {
      assertThatNoException()
          .as(parameter.getName())
          .isThrownBy(
              () -> new KeyTemplate("{" + parameter.getName() + "}", Signatures.class, method));
    }
  }

  static Stream<Arguments> createRejectedValues() {
    Runnable lambda = () -> {};
    Object proxy =
        Proxy.newProxyInstance(
            Signatures.class.getClassLoader(),
            new Class<?>[] {Runnable.class},
            (instance, method, arguments) -> "text");
    Node cycle = new Node("a", new ArrayList<>());
    cycle.children().add(cycle);
    return Stream.of(
        arguments(new Box<>(lambda), "no toString()"),
        arguments(new Box<>(lambda.getClass()), "generated class"),
        arguments(new Box<>(proxy), "not determined by its value"),
        arguments(new Box<>(new Account()), "{0.value.number}"),
        arguments(new Box<>(new long[1]), "long[]"),
        arguments(new Box<>(List.of(new long[1])), "long[]"),
        arguments(new Box<>(cycle), "levels deep"),
        arguments(new Box<>(new KeyFixtures.WithoutEquals()), "no equals()"),
        arguments(new Box<>(new KeyFixtures.SuperToString()), "identity hash code"),
        arguments(new Box<>(new KeyFixtures.ConcatenatedDigest(new byte[1])), "identity hash code"),
        arguments(new Box<>(new KeyFixtures.CaseInsensitiveName("a")), "equals() normalizes"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("createRejectedValues")
  void rejectsAValueOnEveryCall(Box<?> box, String expectedMessage) {
    for (int call = 0; call < 100; call++) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> formatKey(box))
          .withMessageContaining(expectedMessage);
    }
  }

  @Test
  void rejectsATextThatIsDerivedFromAnEnumsHashCode() {
    Object value = new KeyFixtures.HashedColor(Color.RED, "a");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> formatKey(value))
        .withMessageContaining("identity hash code");
  }

  @Test
  void keepsTheReleasedTextOfValueClasses() {
    assertThat(formatKey(new Pair<>(KeyFixtures.Size.LARGE, new Box<>(List.of(1, 2)))))
        .isEqualTo("Pair[first=L, second=Box[value=[1, 2]]]");
    assertThat(formatKey(new Pair<>(null, Optional.of("a"))))
        .isEqualTo("Pair[first=null, second=Optional[a]]");
    assertThat(formatKey(new KeyFixtures.OrderId(1_234_567))).isEqualTo("order-1234567");
    assertThat(formatKey(new KeyFixtures.HexDigest(new byte[] {1, -1}))).isEqualTo("01ff");
    assertThat(formatKey(new KeyFixtures.LineId())).isEqualTo("line-a");
    assertThat(formatKey(String.class)).isEqualTo("class java.lang.String");
  }
}
