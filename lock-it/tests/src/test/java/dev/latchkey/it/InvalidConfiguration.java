package dev.latchkey.it;

import static org.assertj.core.api.Assertions.assertThat;

/** Properties with common errors, and the messages that every runtime must report for them. */
final class InvalidConfiguration {
  static final String PROPERTIES =
      """
      lock.redis.adress=cache:6379
      lock.lease = 500
      lock.admin.token=short
      lock.managers.myBilling.redis.address=::1
      lock.managers.myBilling.redis.password=hunter${two
      lock.managers.myBilling.prefix=${TENANT_THAT_IS_NOT_SET}:
      lock.managers.myBilling.max_hold=1m
      """
          .replace("\n", "\r\n");

  private InvalidConfiguration() {}

  static void assertAllErrorsReported(String log) {
    assertThat(log)
        .contains(
            "Did you mean lock.redis.address?",
            "lock.redis.address is not set",
            "lock.lease is invalid: \"500\" has no unit",
            "lock.admin.token is too easy to guess",
            "lock.managers.myBilling.redis.address is invalid: address 1 is not of the form",
            "lock.managers.myBilling.redis.password: a ${ in it",
            "lock.managers.myBilling.prefix: a ${ in it",
            "Did you mean lock.managers.myBilling.max-hold?")
        .doesNotContain("hunter");
  }
}
