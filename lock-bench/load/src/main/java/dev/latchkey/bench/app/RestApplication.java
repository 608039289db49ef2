package dev.latchkey.bench.app;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** Enables JAX-RS on Payara. */
@ApplicationPath("/")
public class RestApplication extends Application {}
