/**
 * The admin resource and its page: holders and waiters, health, statistics and revocation. {@link
 * dev.latchkey.admin.AdminResource} is the only supported type. May import the internal packages
 * {@code admin}, {@code cdi}, {@code telemetry}, {@code engine}, {@code store}, {@code config} and
 * {@code util}, and JAX-RS, MicroProfile OpenAPI and Gson.
 */
@NullMarked
package dev.latchkey.admin;

import org.jspecify.annotations.NullMarked;
