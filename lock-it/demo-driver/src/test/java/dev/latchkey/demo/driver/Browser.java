package dev.latchkey.demo.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * Drives headless Chromium. The browser and driver paths are explicit, so that Selenium downloads
 * nothing.
 */
final class Browser implements AutoCloseable {
  final ChromeDriver driver;

  Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(findExecutable("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(findExecutable("chromedriver"))
                .build(),
            options);
  }

  /** Searches PATH for {@code program}, and skips the calling test if it is missing. */
  private static File findExecutable(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(directory -> new File(directory, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseGet(
            () -> abort("Skipping the admin page tests, because " + program + " is not on PATH."));
  }

  static void waitUntilAsserted(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(60))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .untilAsserted(assertion);
  }

  void emulateDisplay(int widthPixels, String colorScheme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", widthPixels, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
  }

  WebElement findElement(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /**
   * Returns the text of each visible match. One script reads them all, because the page re-renders
   * continually.
   */
  List<String> getVisibleTexts(String selector) {
    return executeScriptForStrings(
        "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e"
            + " => e.innerText.replace(/\\s+/g, ' ').trim())",
        selector);
  }

  String getVisibleText(String selector) {
    return String.join("\n", getVisibleTexts(selector));
  }

  void awaitText(String selector, String... expectedSubstrings) {
    waitUntilAsserted(() -> assertThat(getVisibleText(selector)).contains(expectedSubstrings));
  }

  /** Sends {@code keys} to the focused element. */
  void pressKeys(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  String getFocusedElementName() {
    return driver.switchTo().activeElement().getAccessibleName();
  }

  /** Returns the URL of every completed request of the page. */
  List<String> getRequestUrls() {
    return executeScriptForStrings(
        "return performance.getEntriesByType('resource').map(e => e.name)");
  }

  /**
   * Returns the script errors and Content-Security-Policy violations since the last call, without
   * failed HTTP requests.
   */
  List<String> drainConsoleErrors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .filter(message -> !message.contains("Failed to load resource"))
        .toList();
  }

  Object executeScript(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  private List<String> executeScriptForStrings(String script, Object... arguments) {
    return ((List<?>) executeScript(script, arguments)).stream().map(String::valueOf).toList();
  }

  @Override
  public void close() {
    driver.quit();
  }
}
