package dev.latchkey.internal.cdi.validation;

import jakarta.enterprise.inject.spi.Extension;

/**
 * Disables {@link LockedClassExtension} on every container that loads portable extensions. Those
 * run no build step, and Quarkus loads none.
 */
public class PortableExtensionMarker implements Extension {}
