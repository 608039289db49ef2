package dev.latchkey.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Passwords with every sequence of up to three URL delimiters, in each part of an address. */
class AddressSecretsTest {
  private static final String SECRET = "secret";
  private static final List<String> PASSWORDS = generatePasswords();

  private static List<String> generatePasswords() {
    List<String> delimiters = List.of("", "@", ":", "/", "?", "#", ",");
    List<String> passwords = new ArrayList<>();
    for (String first : delimiters) {
      for (String second : delimiters) {
        for (String third : delimiters) {
          passwords.add(String.join(SECRET, "", first, second, third, ""));
          passwords.add(first + SECRET + second + "1234" + third + SECRET);
          passwords.add(SECRET + first + second + third + SECRET);
        }
      }
    }
    return passwords;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://cache:6379?password=%s",
        "redis://cache?p=%s",
        "cache:6379/0?timeout=5s&password=%s",
        "rediss://[::1]:6379/?password=%s",
        "redis://cache:6379#%s",
        "redis://cache#%s",
        "redis://cache:port?password=%s",
        "redis://:6379?password=%s",
        "redis://user@cache?password=%s",
        "redis://user:first@cache:6379/2#%s",
        "a,b#%s",
        "redis://a:6379, b:6379?password=%s",
        "redis://a?password=%s,redis://b",
        "redis://a,redis://b?password=%s",
        "cache:6379,password=%s",
        "cache,ssl=true,password=%s",
        "cache:6379;password=%s",
        "cache:6379 -a %s",
        "a:6379,user:%s@b:6379",
        ":first@a,:%s@b"
      })
  void rejectsAPasswordAfterTheHostWithoutQuotingIt(String format) {
    for (String password : PASSWORDS) {
      String address = format.replace("%s", password);

      assertThatIllegalArgumentException()
          .as(address)
          .isThrownBy(() -> RedisAddressParser.parseAddresses(address))
          .withMessageStartingWith("address ")
          .withMessageNotContaining(SECRET)
          .withNoCause();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://:%s@a:1,b:2",
        "user:%s@a:1/0,b:2/0",
        "redis://user:%s@a:1, redis://user:%s@b:2"
      })
  void parsesAPasswordInUserInfoExactlyOrRejectsItAsAmbiguous(String format) {
    for (String password : PASSWORDS) {
      assertParsed(format.replace("%s", URLEncoder.encode(password, UTF_8)), password);
      try {
        assertParsed(format.replace("%s", password), password);
      } catch (IllegalArgumentException e) {
        assertThat(password)
            .as("a password that contains a host or scheme delimiter")
            .containsAnyOf("@", "://");
        assertThat(e).hasMessageStartingWith("address ").hasMessageNotContaining(SECRET);
      }
    }
  }

  private static void assertParsed(String address, String expectedPassword) {
    List<RedisEndpoint> servers = RedisAddressParser.parseAddresses(address);

    assertThat(servers).as(address).hasToString("[redis://a:1, redis://b:2]");
    assertThat(servers).extracting(RedisEndpoint::password).containsOnly(expectedPassword);
  }
}
