package dev.latchkey.demo.driver;

import static dev.latchkey.demo.driver.Browser.waitUntilAsserted;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;
import static org.openqa.selenium.Keys.TAB;

import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.redis.RedisLockManager;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Tests the admin page in Chromium against the two demo nodes. Each test uses its own key prefix.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AdminPageIT extends AdminPageFixture {
  @Test
  void requiresAdminTokenAndKeepsItOutOfUrlsAndStorage() {
    try (LockHandle handle = acquireLock("private:1")) {
      browser.driver.get(demo.adminPageUrl + "/");
      signIn("not-the-right-token");
      browser.awaitText("#sign-in-error", "rejected");
      assertThat(browser.driver.getPageSource()).doesNotContain("private:1");

      signIn(demo.adminToken);
      browser.awaitText(LOCK_KEYS_SELECTOR, "private:1");
      browser.awaitText("#cards", "Redis Up single");
      assertThat(browser.getRequestUrls())
          .isNotEmpty()
          .allMatch(url -> url.startsWith(demo.nodes.getFirst().getUrl() + "/admin/locks"))
          .noneMatch(url -> url.contains(demo.adminToken));
      assertThat(browser.executeScript("return localStorage.length + sessionStorage.length"))
          .isEqualTo(0L);

      browser.findElement("#clear-token").click();
      assertThat(browser.driver.getPageSource()).doesNotContain("private:1");
    }
  }

  @Test
  void searchesAndRevokesRemoteLockByKeyboard() throws Exception {
    var job =
        CompletableFuture.supplyAsync(
            () -> demo.nodes.getLast().runJob("REPORT", "stuck", 600_000),
            Thread::startVirtualThread);
    waitUntilAsserted(() -> assertThat(demo.redis.listKeys()).contains("lock:report:stuck"));
    var waiter =
        demo.lockManager.acquireAsync(LockRequest.of("report:stuck").waitFor(LONG_DURATION));
    try (LockHandle other = acquireLock("report:fine")) {
      openAdminPage("?prefix=report:");
      browser.awaitText("#cards", "Locks held 2", "Waiters 1 most on report:stuck");
      browser.pressKeys("/", "writereport");
      waitUntilAsserted(
          () ->
              assertThat(browser.getVisibleText(LOCK_ROWS_SELECTOR))
                  .matches("report:stuck exclusive .+writeReport .+ since .+ s 1 for .+"));

      // Tabs past the prefix field and the three sortable column headers.
      browser.pressKeys(TAB, TAB, TAB, TAB, TAB, ENTER);
      assertThat(browser.getFocusedElementName()).isEqualTo("Cancel");
      browser.pressKeys(ESCAPE);
      assertThat(browser.getFocusedElementName()).startsWith("Revoke report:stuck");
      assertThat(job).isNotDone();

      browser.pressKeys(ENTER, TAB, ENTER);
      browser.awaitText("#revoke-result", "report:stuck Revoked.");
      assertThat(job.get(60, SECONDS).getProblemType()).isEqualTo("urn:shop:stopped");
      waiter.toCompletableFuture().get(60, SECONDS).close();
    }
  }

  @Test
  void staleRevokeDialogDoesNotRevokeNextHolder() {
    try (LockHandle first = acquireLock("stale-dialog:1")) {
      openAdminPage("?prefix=stale-dialog:");
      browser.awaitText(LOCK_KEYS_SELECTOR, "stale-dialog:1");
      browser.findElement(LOCK_ROWS_SELECTOR + " [aria-expanded]").click();
      browser.awaitText(".details code", "" + first.token());
      clickRevoke();
    }
    try (LockHandle second = acquireLock("stale-dialog:1")) {
      browser.awaitText(".details code", "" + second.token());
      browser.findElement("#confirm").click();
      browser.awaitText("#revoke-result", "Not revoked");
      assertThat(second.isHeld()).isTrue();
    }
  }

  @Test
  void sortsUnresponsiveHolderFirstAndRequiresConfirmationToForceRelease() throws IOException {
    try (LockHandle older = acquireLock("unresponsive:older");
        FaultyProxy proxy = new FaultyProxy(demo.redis.getPort());
        RedisLockManager remoteManager =
            RedisLockManager.open(
                Map.of(
                    "lock.redis.address",
                    proxy.getAddress(),
                    "lock.redis.trust-empty-store",
                    "true",
                    "lock.shutdown-timeout",
                    "0"))) {
      LockHandle unused =
          remoteManager.acquire(
              LockRequest.of("unresponsive:younger").lease(LONG_DURATION).waitFor(LONG_DURATION));
      proxy.partition();
      openAdminPage("?prefix=unresponsive:");
      waitUntilAsserted(
          () -> {
            assertThat(browser.getVisibleTexts(LOCK_KEYS_SELECTOR))
                .containsExactly("unresponsive:younger", "unresponsive:older");
            assertThat(browser.getVisibleTexts(".unresponsive"))
                .singleElement()
                .asString()
                .contains("not responding");
          });
      browser.findElement("#search").sendKeys("younger");

      clickRevoke();
      browser.findElement("#force-release").click();
      browser.findElement("#confirm").click();
      assertThat(browser.getFocusedElementName()).startsWith("I confirm");
      assertThat(demo.redis.listKeys()).contains("lock:unresponsive:younger");

      browser.pressKeys(" ", TAB, TAB, ENTER);
      browser.awaitText("#revoke-result", "Force-released.");
      assertThat(demo.redis.listKeys()).doesNotContain("lock:unresponsive:younger");
      proxy.restore();
    }
  }

  @Test
  void rendersKeyAsTextWithoutHorizontalOverflow() {
    String markup = "text:<img src=x onerror=alert(1)>\"'&a=%41+#";
    String longSuffix = "שלום" + "W".repeat(950);
    try (LockHandle handle = acquireLock(markup + "\n\u202e" + longSuffix)) {
      openAdminPage("?prefix=text:");
      browser.awaitText(LOCK_KEYS_SELECTOR, markup + "\\nU+202E" + longSuffix);
      browser.findElement(LOCK_ROWS_SELECTOR + " [aria-expanded]").click();
      for (int widthPixels : new int[] {360, 1280}) {
        browser.emulateDisplay(widthPixels, "light");
        assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
            .isLessThanOrEqualTo(widthPixels);
      }
      clickRevoke();
      browser.findElement("#confirm").click();
      browser.awaitText("#revoke-result", markup, "Revoked.");
      assertThat(browser.executeScript("return document.images.length")).isEqualTo(0L);
      waitUntilAsserted(() -> assertThat(handle.isHeld()).isFalse());
    }
  }

  @Test
  void preservesFocusAndSelectionWhenRowsReorder() {
    try (LockHandle a = acquireLock("move:a");
        LockHandle b = acquireLock("move:b")) {
      openAdminPage("?prefix=move:");
      browser.awaitText(LOCK_KEYS_SELECTOR, "move:a\nmove:b");
      browser.findElement("#locks th:nth-child(5) button").click();
      browser.executeScript(
          "arguments[0].focus(); getSelection().selectAllChildren(arguments[1])",
          browser.findElement("[aria-label='Details of move:b']"),
          browser.findElement("[data-id='=move:b'] .user-text"));

      var waiter = demo.lockManager.acquireAsync(LockRequest.of("move:b").waitFor(LONG_DURATION));
      browser.awaitText(LOCK_KEYS_SELECTOR, "move:b\nmove:a");
      assertThat(browser.getFocusedElementName()).isEqualTo("Details of move:b");
      assertThat(browser.executeScript("return getSelection().toString()")).isEqualTo("move:b");
      waiter.toCompletableFuture().cancel(false);
    }
  }

  @Test
  void reportsTruncatedListingAndLoadsMoreOnRequest() {
    demo.redis.sendCommand(
        "EVAL", "for i = 1, 3500 do redis.call('SET', 'lock:many:' .. i, 'x') end", 0);
    openAdminPage("?prefix=many:");
    browser.awaitText("#locks .notice", "Stopped loading after");
    browser.findElement("#locks-body .notice button").click();
    browser.awaitText("#locks .panel-footer", "25 of 3,500 shown");
    assertThat(browser.getVisibleTexts(LOCK_ROWS_SELECTOR))
        .allMatch(row -> row.contains("foreign") && !row.contains("Revoke"));

    browser.findElement("#prefix").sendKeys("349");
    waitUntilAsserted(
        () ->
            assertThat(browser.getVisibleTexts(LOCK_KEYS_SELECTOR))
                .hasSize(11)
                .allMatch(key -> key.startsWith("many:349")));
    browser.findElement("#prefix").sendKeys("*");
    browser.awaitText("#locks .placeholder", "No locked key starts with many:349*");
    demo.redis.sendCommand(
        "EVAL", "for i = 1, 3500 do redis.call('DEL', 'lock:many:' .. i) end", 0);
  }

  @Test
  void showsEmptyStatesAndFollowsColorScheme() {
    openAdminPage("");
    browser.awaitText("#managers", "local");
    browser.findElement("#manager").sendKeys("local");
    browser.awaitText(".placeholder", "No locks held", "No statistics yet", "No Redis");

    String lightBackground = browser.findElement("body").getCssValue("background-color");
    browser.emulateDisplay(1280, "dark");
    assertThat(browser.findElement("body").getCssValue("background-color"))
        .isNotEqualTo(lightBackground);
  }

  @Test
  void suspendsPollingWhileTabIsHidden() throws InterruptedException {
    openAdminPage("?prefix=hidden:");
    browser.awaitText("#polling-status", "Live");
    browser.driver.manage().window().minimize();
    waitUntilAsserted(
        () -> assertThat(browser.executeScript("return document.hidden")).isEqualTo(true));
    Object hiddenAtMillis = browser.executeScript("return performance.now()");
    try (LockHandle handle = acquireLock("hidden:1")) {
      // Longer than the page's POLL_INTERVAL_MILLIS.
      Thread.sleep(2_500);
      assertThat(
              browser.executeScript(
                  "return performance.getEntriesByType('resource').some(e => e.startTime >"
                      + " arguments[0])",
                  hiddenAtMillis))
          .isEqualTo(false);
      browser.driver.manage().window().maximize();
      browser.awaitText(LOCK_KEYS_SELECTOR, "hidden:1");
    }
  }

  @Test
  @Order(Order.DEFAULT + 1) // Its locks stay held after the test.
  void chartsTemplateStatisticsUnderLoad() {
    try (TrafficGenerator trafficGenerator = new TrafficGenerator(demo.nodes)) {
      openAdminPage("");
      browser.awaitText(LOCK_ROWS_SELECTOR, "report:year-end", "semaphore", "prices:europe");
      browser.awaitText("#templates .primary-column", "payment:{provider}", "order:{userId}");
      String paymentRowSelector = "#templates [data-id='=payment:{provider}'] ";
      waitUntilAsserted(
          () ->
              assertThat(browser.getVisibleText(paymentRowSelector + ".grant-rate"))
                  .containsPattern("peak .*[1-9]"));
      assertThat(browser.getVisibleTexts(paymentRowSelector + ".chart:has(svg)")).hasSize(2);
      assertThat(browser.getVisibleText("#templates .panel-footer")).startsWith("Statistics of ");
      assertThat(trafficGenerator.formatOutcomeCounts())
          .contains("succeeded")
          .doesNotContain("bad-input", "status");
    }
  }

  @Test
  @Order(Order.DEFAULT + 2) // It kills Redis.
  void showsLoadingStateDuringDelayAndMarksDataStaleDuringOutage() {
    LockHandle unused = acquireLock("outage:1");
    openAdminPage("?prefix=out");
    browser.awaitText(LOCK_KEYS_SELECTOR, "outage:1");
    demo.nodes.getFirst().getProcess().sendSignal("STOP");
    browser.findElement("#prefix").sendKeys("age:");
    browser.awaitText("#locks .placeholder", "Loading…");
    demo.nodes.getFirst().getProcess().sendSignal("CONT");
    browser.awaitText(LOCK_KEYS_SELECTOR, "outage:1");

    demo.redis.kill();
    browser.awaitText("#outage", "Locks are unavailable.");
    browser.awaitText("#locks-updated", "stale");
    assertThat(browser.getVisibleText("#cards")).contains("Redis Down");
    assertThat(browser.getVisibleTexts(LOCK_KEYS_SELECTOR)).containsExactly("outage:1");

    demo.nodes.getFirst().getProcess().close();
    browser.findElement("#refresh").click();
    browser.awaitText("#outage", "The application does not respond.");
    assertThat(browser.getVisibleText("#cards")).contains("Unknown").doesNotContain("Down");
  }
}
