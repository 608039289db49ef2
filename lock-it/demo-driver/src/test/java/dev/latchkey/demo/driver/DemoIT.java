package dev.latchkey.demo.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.fixtures.PortAllocator;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @TempDir Path dataDirectory;

  private DemoEnvironment createEnvironment(Map<String, String> environmentVariables) {
    return new DemoEnvironment(
        InteractiveDemoFixture.DEMO_JAR, dataDirectory, environmentVariables, System.out);
  }

  private static List<Integer> allocatePorts() {
    return List.of(PortAllocator.findFreePort(), PortAllocator.findFreePort());
  }

  @Test
  void createsOneOrderPerUserAcrossTwoNodes() {
    try (DemoEnvironment demoEnvironment = createEnvironment(Map.of())) {
      assertThat(
              new FlashSaleRun(
                      demoEnvironment.startNodes(
                          allocatePorts(), DemoEnvironment.EXPERIMENTAL_ROUTES_ENABLED),
                      System.out)
                  .compareUnlockedAndLocked(150))
          .isEmpty();
    }
  }

  @Test
  void usesConfiguredAdminTokenWithoutPrintingIt() {
    String adminToken = "the-users-own-token";
    Map<String, String> environmentVariables = Map.of("LOCK_ADMIN_TOKEN", adminToken);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (DemoEnvironment demoEnvironment = createEnvironment(environmentVariables)) {
      int port = PortAllocator.findFreePort();
      InteractiveDemo.startNodes(
          demoEnvironment,
          List.of(port),
          environmentVariables,
          new PrintStream(output, true, UTF_8));

      HttpRequest request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/admin/locks"))
              .header("Authorization", "Bearer " + adminToken)
              .build();
      try (HttpClient httpClient = HttpClient.newHttpClient()) {
        assertThat(httpClient.sendAsync(request, BodyHandlers.discarding()).join().statusCode())
            .isEqualTo(200);
      }
    }
    assertThat(output.toString(UTF_8))
        .contains(InteractiveDemo.ADMIN_PAGE_PATH)
        .doesNotContain(adminToken);
  }

  @Test
  void passesEveryTourScenario() {
    try (DemoEnvironment demoEnvironment = createEnvironment(Map.of())) {
      assertThat(new GuaranteeTour(demoEnvironment, allocatePorts(), System.out).runScenarios())
          .isEmpty();
    }
  }

  @Test
  void reportsDuplicateOrdersWithPerNodeMemoryStore() {
    try (DemoEnvironment demoEnvironment = createEnvironment(Map.of("LOCK_STORE", "memory"))) {
      assertThat(
              new FlashSaleRun(
                      demoEnvironment.startNodes(
                          allocatePorts(), DemoEnvironment.EXPERIMENTAL_ROUTES_ENABLED),
                      System.out)
                  .compareUnlockedAndLocked(150))
          .anyMatch(violation -> violation.contains("duplicates"));
    }
  }
}
