package dev.latchkey.internal.cdi;

import dev.latchkey.LockUnavailableException;
import dev.latchkey.internal.bootstrap.EngineShutdown;
import dev.latchkey.internal.bootstrap.LockEngineFactory;
import dev.latchkey.internal.bootstrap.ManagedEngine;
import dev.latchkey.internal.config.ConfigLoader;
import dev.latchkey.internal.config.ManagerConfig;
import dev.latchkey.internal.config.ManagerName;
import dev.latchkey.internal.config.PropertySource;
import dev.latchkey.internal.engine.LockEngine;
import dev.latchkey.internal.runtime.RuntimeAdapter;
import dev.latchkey.internal.store.LockAdmin;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.ConfigProvider;

/**
 * The application's engines. Each is opened once, from MicroProfile Config, and closed at shutdown.
 * Thread-safe.
 */
@Singleton
@BeanDefiningStereotype
public class LockEngineRegistry {
  private final Map<String, Entry> entriesByNormalizedName = new ConcurrentHashMap<>();
  private final PropertySource properties;
  private final boolean devOrTestMode;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile BiConsumer<String, LockEngine> engineListener = (name, engine) -> {};

  @Inject
  LockEngineRegistry() {
    this(
        MicroProfilePropertySource.of(ConfigProvider.getConfig()),
        RuntimeAdapter.detect().isDevOrTestMode());
  }

  public LockEngineRegistry(PropertySource properties) {
    this(properties, /* devOrTestMode= */ false);
  }

  LockEngineRegistry(PropertySource properties, boolean devOrTestMode) {
    this.properties = properties;
    this.devOrTestMode = devOrTestMode;
  }

  /** Returns the application's configuration. */
  public PropertySource getPropertySource() {
    return properties;
  }

  /** Returns every manager's engine by its name, which for the default manager is empty. */
  public SortedMap<String, LockEngine> getEngines() {
    SortedMap<String, LockEngine> engines = new TreeMap<>();
    entriesByNormalizedName
        .values()
        .forEach(entry -> engines.put(entry.name(), entry.managedEngine().engine()));
    return engines;
  }

  /**
   * Passes every current and future engine, with its manager's name, to {@code listener}. Call it
   * once, during startup.
   */
  public void setEngineListener(BiConsumer<String, LockEngine> listener) {
    engineListener = listener;
    getEngines().forEach(listener);
  }

  /** Returns the engine of an open manager, by any spelling of its {@code name}. */
  public Optional<LockEngine> findEngine(String name) {
    return findManagedEngine(name).map(ManagedEngine::engine);
  }

  /** Returns the admin interface of a manager that {@link #findEngine} finds. */
  public Optional<LockAdmin> findAdmin(String name) {
    return findManagedEngine(name).map(ManagedEngine::admin);
  }

  /** Returns the configuration of a manager that {@link #findEngine} finds. */
  public Optional<ManagerConfig> findConfig(String name) {
    return findManagedEngine(name).map(ManagedEngine::config);
  }

  /**
   * Opens every configured manager, or none. None connects before {@link #connectEngines}.
   *
   * @throws IllegalArgumentException with a line for each invalid property
   */
  void openEngines() {
    ConfigLoader.loadManagerConfigs(properties, devOrTestMode)
        .forEach((name, config) -> openEngine(name, () -> config));
  }

  /** Connects every open engine in the background. */
  void connectEngines() {
    getEngines().values().forEach(LockEngine::connect);
  }

  /**
   * Returns a manager's engine. Opens it if startup has not, as when its properties come from a
   * source that does not list its names.
   *
   * @param name empty for the default manager
   * @throws IllegalArgumentException if its configuration is missing or invalid
   */
  public LockEngine getOrOpenEngine(String name) {
    return findEngine(name)
        .orElseGet(
            () -> {
              LockEngine engine =
                  openEngine(name, () -> ManagerConfig.readFrom(properties, name, devOrTestMode));
              engine.connect();
              return engine;
            });
  }

  private LockEngine openEngine(String name, Supplier<ManagerConfig> configReader) {
    return entriesByNormalizedName
        .computeIfAbsent(
            ManagerName.normalizeName(name),
            normalizedName -> {
              if (closed.get()) {
                throw new LockUnavailableException("The application is shutting down.");
              }
              ManagedEngine managedEngine = LockEngineFactory.createEngine(configReader.get());
              engineListener.accept(name, managedEngine.engine());
              return new Entry(name, managedEngine);
            })
        .managedEngine()
        .engine();
  }

  private Optional<ManagedEngine> findManagedEngine(String name) {
    return Optional.ofNullable(entriesByNormalizedName.get(ManagerName.normalizeName(name)))
        .map(Entry::managedEngine);
  }

  /** Fails all waiters, then closes each engine. Idempotent. */
  @PreDestroy
  public void close() {
    if (closed.compareAndSet(false, true)) {
      EngineShutdown.closeEngines(getEngines().values());
    }
  }

  /** An open manager, with {@code name} in the spelling that first referred to it. */
  private record Entry(String name, ManagedEngine managedEngine) {}
}
