package dev.latchkey.internal.bootstrap;

import dev.latchkey.internal.config.ManagerConfig;
import dev.latchkey.internal.engine.LockEngine;
import dev.latchkey.internal.store.LockAdmin;

/** One manager's configuration, and the engine and admin interface that were built from it. */
public record ManagedEngine(ManagerConfig config, LockEngine engine, LockAdmin admin) {}
