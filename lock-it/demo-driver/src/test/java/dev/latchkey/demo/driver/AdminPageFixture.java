package dev.latchkey.demo.driver;

import static dev.latchkey.demo.driver.Browser.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The browser, demo nodes and helper methods that all admin page tests share. */
abstract class AdminPageFixture {
  static final Duration LONG_DURATION = Duration.ofMinutes(10);
  static final String LOCK_ROWS_SELECTOR = "#locks .sortable > tbody > tr:first-child";
  static final String LOCK_KEYS_SELECTOR = LOCK_ROWS_SELECTOR + " .primary-column .user-text";

  @TempDir static Path dataDirectory;
  @AutoClose static Browser browser;
  @AutoClose static InteractiveDemoFixture demo;

  /** Not {@code @BeforeAll}, where a missing browser would not be reported as skipped tests. */
  @BeforeEach
  void startBrowserAndDemo() {
    if (browser == null) {
      browser = new Browser();
      demo = new InteractiveDemoFixture(dataDirectory);
    }
    browser.emulateDisplay(1280, "light");
  }

  @AfterEach
  void assertNoConsoleErrors() {
    if (browser != null) {
      assertThat(browser.drainConsoleErrors()).isEmpty();
    }
  }

  static void openAdminPage(String urlSuffix) {
    browser.driver.get(demo.adminPageUrl + urlSuffix);
    signIn(demo.adminToken);
  }

  static void signIn(String adminToken) {
    waitUntilAsserted(() -> assertThat(browser.getFocusedElementName()).isEqualTo("Admin token"));
    browser.pressKeys(adminToken, ENTER);
  }

  static LockHandle acquireLock(String... keys) {
    return demo.lockManager.acquire(
        LockRequest.of(keys).lease(LONG_DURATION).waitFor(LONG_DURATION));
  }

  static void clickRevoke() {
    browser.awaitText(LOCK_ROWS_SELECTOR, "Revoke…");
    browser.findElement(LOCK_ROWS_SELECTOR + " .revoke-button").click();
  }
}
