package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.method.LockedAnnotationResolver;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.build.compatible.spi.BeanInfo;
import jakarta.enterprise.inject.build.compatible.spi.BuildCompatibleExtension;
import jakarta.enterprise.inject.build.compatible.spi.Enhancement;
import jakarta.enterprise.inject.build.compatible.spi.Parameters;
import jakarta.enterprise.inject.build.compatible.spi.Registration;
import jakarta.enterprise.inject.build.compatible.spi.SkipIfPortableExtensionPresent;
import jakarta.enterprise.inject.build.compatible.spi.Synthesis;
import jakarta.enterprise.inject.build.compatible.spi.SyntheticBeanCreator;
import jakarta.enterprise.inject.build.compatible.spi.SyntheticComponents;
import jakarta.enterprise.lang.model.declarations.ClassInfo;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Builds the {@link LockedClassIndex} during a Quarkus build, so that startup neither scans
 * archives nor loads ASM for a class that calls no locked method on {@code this} and instantiates
 * no locked class. All errors are reported at startup, where key templates can be compared under
 * the runtime configuration. The container calls it from one thread at a time.
 */
@SkipIfPortableExtensionPresent(PortableExtensionMarker.class)
public class LockedClassExtension implements BuildCompatibleExtension {
  private static final String CLASSES = "classes";
  private static final String CLASSES_TO_ANALYZE = "classesToAnalyze";
  private static final String UNINSPECTED_CLASSES = "uninspectedClasses";

  private final Set<String> discoveredNames = new TreeSet<>();
  private final Set<String> candidateNames = new TreeSet<>();

  /**
   * Only locates the archives. Quarkus omits a class whose superclass is not indexed, and logs a
   * warning for each absent annotation type if {@code withAnnotations} is set.
   */
  @Enhancement(types = Object.class, withSubtypes = true)
  public void addDiscoveredClass(ClassInfo type) {
    discoveredNames.add(type.name());
  }

  /** A bean may have only inherited annotations. */
  @Registration(types = Object.class)
  public void addBeanClass(BeanInfo bean) {
    if (bean.isClassBean()) {
      candidateNames.add(bean.declaringClass().name());
    }
  }

  @Synthesis
  public void registerIndex(SyntheticComponents components) throws IOException, URISyntaxException {
    candidateNames.addAll(ArchiveScanner.findCandidateNames(discoveredNames));
    Set<String> uninspectedNames = new TreeSet<>();
    List<Class<?>> lockedClasses =
        LockedClassIndex.loadMatchingClasses(
            candidateNames, LockedAnnotationResolver::hasLocks, uninspectedNames::add);
    components
        .addBean(LockedClassIndex.class)
        .type(LockedClassIndex.class)
        .withParam(CLASSES, lockedClasses.stream().map(Class::getName).toArray(String[]::new))
        .withParam(
            CLASSES_TO_ANALYZE,
            InterceptionValidator.findClassesToAnalyze(candidateNames, lockedClasses)
                .toArray(String[]::new))
        .withParam(UNINSPECTED_CLASSES, uninspectedNames.toArray(String[]::new))
        .createWith(IndexCreator.class);
  }

  /** Creates the index at runtime. */
  public static class IndexCreator implements SyntheticBeanCreator<LockedClassIndex> {
    @Override
    public LockedClassIndex create(Instance<Object> lookup, Parameters parameters) {
      return new LockedClassIndex(
          List.of(parameters.get(CLASSES, String[].class)),
          List.of(parameters.get(CLASSES_TO_ANALYZE, String[].class)),
          List.of(parameters.get(UNINSPECTED_CLASSES, String[].class)));
    }
  }
}
