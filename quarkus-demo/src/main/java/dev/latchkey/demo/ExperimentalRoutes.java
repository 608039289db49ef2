package dev.latchkey.demo;

import jakarta.inject.Singleton;
import jakarta.ws.rs.NotFoundException;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Makes the experimental routes return 404 unless {@code shop.controls} is true. */
@Singleton
public class ExperimentalRoutes {
  private final boolean enabled;

  ExperimentalRoutes(
      @ConfigProperty(name = "shop.controls", defaultValue = "false") boolean enabled) {
    this.enabled = enabled;
  }

  void requireEnabled() {
    if (!enabled) {
      throw new NotFoundException();
    }
  }
}
