package dev.latchkey.example;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** Enables JAX-RS. */
@ApplicationPath("/")
public class RestApplication extends Application {}
