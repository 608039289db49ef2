package dev.latchkey.it.startup;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** Activates JAX-RS. */
@ApplicationPath("/")
public class RestApplication extends Application {}
