package dev.latchkey.internal.cdi.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockManager;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.internal.cdi.LockProducers;
import io.vertx.core.Vertx;
import jakarta.enterprise.inject.spi.BeanManager;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.sql.DataSource;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which beans startup validation skips. */
class FrameworkBeanFilterTest {
  /** In a Latchkey package but with an application supertype, like a generated proxy class. */
  private interface Generated extends Executable {}

  @Test
  void classifiesRuntimeAndLatchkeyBeansAsFramework() {
    assertThat(
            new Class<?>[] {Vertx.class, BeanManager.class, LockProducers.class, LockManager.class})
        .allMatch(FrameworkBeanFilter::isFrameworkType);
  }

  @Test
  void classifiesClassFromAncestorLoaderAsFramework() {
    assertThat(FrameworkBeanFilter.isFrameworkType(DataSource.class)).isTrue();
  }

  @Test
  void classifiesSiblingPackageAsApplication() {
    assertThat(FrameworkBeanFilter.isFrameworkType(RedisServer.class)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jakarta.tutorial",
        "fish.payara.hello",
        "io.quarkus.sample",
        "io.vertx.example",
        "org.glassfish.jersey.examples"
      })
  void classifiesVendorSamplePackageAsApplication(String name, @TempDir Path outputDirectory)
      throws Exception {
    Path source =
        Files.writeString(
            outputDirectory.resolve("Cart.java"), "package " + name + "; class Cart {}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-d", "" + outputDirectory, "" + source))
        .isZero();

    try (var applicationLoader = new URLClassLoader(new URL[] {outputDirectory.toUri().toURL()})) {
      assertThat(FrameworkBeanFilter.isFrameworkType(applicationLoader.loadClass(name + ".Cart")))
          .isFalse();
    }
  }

  @Test
  void classifiesTypeWithApplicationSupertypeAsApplication() {
    assertThat(FrameworkBeanFilter.isFrameworkType(Generated.class)).isFalse();
  }
}
