package dev.latchkey.internal.engine;

/** Identifies a lock: one key of one manager. */
public record LockId(LockEngine engine, String key) {}
