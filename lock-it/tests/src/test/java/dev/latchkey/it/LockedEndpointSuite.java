package dev.latchkey.it;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests of locked HTTP endpoints, run on the applications of {@link ContainersIT}. */
abstract class LockedEndpointSuite {
  private final ApplicationGroup applications;

  LockedEndpointSuite(ApplicationGroup applications) {
    this.applications = applications;
  }

  @ParameterizedTest
  @CsvSource({
    "QUARKUS_FULL,secured,401",
    "PAYARA,secured,401",
    "PAYARA_6,secured,401",
    "QUARKUS_FULL,validated?amount=-1,409",
    "PAYARA,validated?amount=-1,400",
    "PAYARA_6,validated?amount=-1,400",
    "PAYARA,validated?amount=1,409"
  })
  void statusForBusyKeyFollowsInterceptorOrder(
      ContainerType container, String path, int expectedStatus) {
    applications.get(ContainerType.QUARKUS).sendRequest("POST", "held/interceptor-order");
    HttpResponse<String> response =
        applications.get(container).sendRequest("POST", "interceptor-order/" + path);
    applications.get(ContainerType.QUARKUS).sendRequest("DELETE", "held/interceptor-order");

    assertThat(response.statusCode()).isEqualTo(expectedStatus);
  }

  @Test
  void reactiveRequestKeepsEventLoopAndContext() {
    assertThat(applications.get(ContainerType.QUARKUS).sendRequest("POST", "reactive").body())
        .startsWith("vert.x-eventloop");
  }

  @ParameterizedTest
  @CsvSource({
    "worker,stage,false",
    "worker,uni,false",
    "virtual-thread,stage,false",
    "virtual-thread,uni,false",
    "event-loop,stage,true",
    "event-loop,uni,true"
  })
  void methodAndContinuationSeeCallersContext(String thread, String type, boolean eventLoop) {
    for (ContainerType container : List.of(ContainerType.QUARKUS, ContainerType.QUARKUS_FULL)) {
      List<String> contexts =
          applications
              .get(container)
              .sendRequest("POST", "context/" + thread + "?type=" + type)
              .body()
              .lines()
              .toList();

      assertThat(contexts).as("%s", container).hasSize(3).containsOnly(contexts.getFirst());
      assertThat(contexts.getFirst()).startsWith("order=7 eventLoop=" + eventLoop);
    }
  }

  @ParameterizedTest
  @CsvSource({"PAYARA,argument", "PAYARA,injection", "PAYARA_6,argument", "PAYARA_6,injection"})
  void startAsyncHoldsLockUntilRequestCompletes(ContainerType container, String requestSource) {
    ApplicationProcess application = applications.get(container);
    var suspended = application.sendRequestAsync("POST", "/async-servlet?source=" + requestSource);
    await()
        .atMost(ofSeconds(20))
        .until(() -> application.sendRequest("GET", "/async-servlet").statusCode() == 200);

    int statusWhileSuspended = application.sendRequest("POST", "locked/export").statusCode();
    application.sendRequest("DELETE", "/async-servlet");

    assertThat(statusWhileSuspended).isEqualTo(409);
    assertThat(suspended.join().statusCode()).isEqualTo(200);
    await().until(() -> application.sendRequest("POST", "locked/export").body().equals("ran"));
  }

  @ParameterizedTest
  @EnumSource
  void unscopedResourceIsLocked(ContainerType container) {
    ApplicationProcess application = applications.get(container);

    assertThat(application.sendRequest("POST", "unscoped/class").body()).isEqualTo("[class]");
    assertThat(application.sendRequest("POST", "unscoped/only-repeats").body())
        .isEqualTo("[first, second]");
    assertThat(application.sendRequest("POST", "unscoped/repeats").body())
        .isEqualTo("[first, second]");
  }

  @ParameterizedTest
  @CsvSource({"QUARKUS,PAYARA", "PAYARA,QUARKUS", "QUARKUS,PAYARA_6"})
  void runtimesExcludeEachOtherAndConflictResponseOmitsKey(
      ContainerType holder, ContainerType contender) {
    assertThat(applications.get(holder).sendRequest("POST", "held/secret").statusCode())
        .isEqualTo(200);

    HttpResponse<String> busyResponse =
        applications.get(contender).sendRequest("POST", "locked/secret");
    applications.get(holder).sendRequest("DELETE", "held/secret");

    assertThat(busyResponse.statusCode()).isEqualTo(409);
    assertThat(busyResponse.headers().firstValue("Retry-After")).contains("1");
    assertThat(busyResponse.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("application/problem+json");
    assertThat(busyResponse.body()).contains("urn:latchkey:busy").doesNotContain("secret", "@");
    assertThat(applications.get(contender).sendRequest("POST", "locked/secret").body())
        .isEqualTo("ran");
  }
}
