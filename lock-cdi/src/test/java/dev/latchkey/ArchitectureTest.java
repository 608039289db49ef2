package dev.latchkey;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.latchkey.internal.util.ClassPath;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Enforces the package map of docs/architecture.md. */
class ArchitectureTest {
  private static final String INTERNAL = "dev.latchkey.internal.";

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/fixtures/"))
          .importPackages("dev.latchkey");

  private static final String REDIS_PIPELINE =
      "redis.pipeline redis.protocol redis.transport config store util";
  private static final String CDI_METHOD =
      "cdi.key cdi.result cdi.type runtime scope engine store config util jakarta..";
  private static final String CDI = "cdi cdi.method bootstrap " + CDI_METHOD;

  /**
   * What each package may use besides itself, lock-api and the JDK. Names that end in two dots are
   * libraries; the others are under {@code dev.latchkey.internal} unless they are qualified.
   */
  private static final Map<String, String> ALLOWED_IMPORTS =
      Map.ofEntries(
          entry("util", ""),
          entry("config", "util"),
          entry("store", "util"),
          entry("store.memory", "store util"),
          entry("engine", "store config util"),
          entry("scope", "engine store util"),
          entry("redis.transport", "config store util org.redisson.. io.netty.. com.google.gson.."),
          entry("redis.protocol", "redis.transport store util"),
          entry("redis.pipeline", REDIS_PIPELINE),
          entry("redis.store", REDIS_PIPELINE),
          entry("redis.admin", REDIS_PIPELINE + " com.google.gson.."),
          entry("bootstrap", "redis.store redis.admin store.memory engine " + REDIS_PIPELINE),
          entry(
              "runtime",
              "scope util jakarta.. io.quarkus.arc.. org.jboss.weld.. io.vertx.."
                  + " io.smallrye.mutiny.. org.slf4j.. io.opentelemetry.context.."),
          entry("cdi.type", ""),
          entry("cdi.bytecode", "cdi.type util org.objectweb.asm.."),
          entry("cdi.key", "cdi.bytecode cdi.type util org.objectweb.asm.."),
          entry("cdi.result", "cdi.type"),
          entry("cdi.method", CDI_METHOD),
          entry("cdi.validation", "cdi.method cdi.bytecode org.objectweb.asm.. " + CDI_METHOD),
          entry("cdi", CDI + " cdi.validation org.eclipse.microprofile.config.. io.quarkus.arc.."),
          entry("cdi.payara", CDI),
          entry(
              "telemetry",
              CDI
                  + " io.opentelemetry.. org.HdrHistogram.. org.eclipse.microprofile.health.."
                  + " org.eclipse.microprofile.openapi.."),
          entry("admin", "store util"),
          entry(
              "dev.latchkey.admin",
              "admin cdi telemetry engine store config util jakarta.."
                  + " org.eclipse.microprofile.openapi.. com.google.gson.."),
          entry("dev.latchkey.redis", "bootstrap scope engine config runtime util"),
          entry("dev.latchkey.cdi", "jakarta.."),
          entry("dev.latchkey", "jakarta.."));

  static Set<String> listPackages() {
    return ALLOWED_IMPORTS.keySet();
  }

  @ParameterizedTest
  @MethodSource("listPackages")
  void packageUsesOnlyItsAllowedImports(String packageName) {
    String[] allowedPackages =
        Stream.concat(
                Stream.of(packageName, "dev.latchkey", "java..", "javax..", "org.jspecify.."),
                Stream.of(ALLOWED_IMPORTS.get(packageName).split(" "))
                    .filter(name -> !name.isEmpty()))
            .map(ArchitectureTest::qualifyPackageName)
            .toArray(String[]::new);

    classes()
        .that()
        .resideInAPackage(qualifyPackageName(packageName))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowedPackages)
        .check(PRODUCT);
  }

  @Test
  void everyPackageHasAnImportRule() {
    assertThat(PRODUCT.stream().map(JavaClass::getPackageName).distinct())
        .containsExactlyInAnyOrderElementsOf(
            ALLOWED_IMPORTS.keySet().stream().map(ArchitectureTest::qualifyPackageName).toList());
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void publicTransportSignaturesHaveNoRedissonOrNettyType() {
    Stream<JavaClass> signatureTypes =
        PRODUCT.stream()
            .filter(type -> type.getPackageName().equals(INTERNAL + "redis.transport"))
            .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(member -> member.getAllInvolvedRawTypes().stream());

    assertThat(signatureTypes.map(JavaClass::getName))
        .isNotEmpty()
        .noneMatch(name -> name.startsWith("org.redisson.") || name.startsWith("io.netty."));
  }

  @Test
  void onlyTheClassifierReadsTheMessagesOfRedisErrors() {
    assertThat(
            PRODUCT.stream()
                .filter(
                    type -> type.getPackageName().matches(INTERNAL + "(redis\\..*|engine|scope)"))
                .flatMap(type -> type.getMethodCallsFromSelf().stream())
                .filter(call -> call.getName().equals("getMessage"))
                .filter(call -> !call.getTargetOwner().isAssignableTo(LockException.class))
                .map(call -> call.getOriginOwner().getSimpleName()))
        .containsOnly("RedissonErrorClassifier");
  }

  @Test
  void onlyAdaptersProbeTheClassPath() {
    noClasses()
        .that()
        .resideOutsideOfPackages(INTERNAL + "runtime", INTERNAL + "util")
        .and()
        .haveNameNotMatching(".*\\.DependencyVersionCheck")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(ClassPath.class)
        .check(PRODUCT);
  }

  @Test
  void onlyTheRuntimePackageUsesArcApartFromUnremovable() {
    assertThat(
            PRODUCT.stream()
                .filter(type -> !type.getPackageName().equals(INTERNAL + "runtime"))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(Dependency::getTargetClass)
                .map(JavaClass::getName)
                .filter(name -> name.startsWith("io.quarkus.")))
        .containsOnly("io.quarkus.arc.Unremovable");
  }

  @Test
  void onlySupportedTypesArePublicOutsideInternal() {
    assertThat(listPublicTypesOutsideInternal().stream().map(JavaClass::getName))
        .containsExactlyInAnyOrder(
            "dev.latchkey.admin.AdminResource",
            "dev.latchkey.cdi.ProblemMapper",
            "dev.latchkey.cdi.ProblemMapper$Busy",
            "dev.latchkey.cdi.ProblemMapper$Unavailable",
            "dev.latchkey.redis.RedisLockManager");
  }

  @Test
  void supportedTypesExposeNoInternalType() {
    Stream<JavaClass> exposedTypes =
        listPublicTypesOutsideInternal().stream()
            .flatMap(
                type ->
                    Stream.concat(
                        type.getAllRawSuperclasses().stream(),
                        type.getCodeUnits().stream()
                            .filter(unit -> unit.getModifiers().contains(JavaModifier.PUBLIC))
                            .map(JavaCodeUnit::getAllInvolvedRawTypes)
                            .flatMap(Set::stream)));

    assertThat(exposedTypes.map(JavaClass::getName))
        .isNotEmpty()
        .noneMatch(name -> name.startsWith(INTERNAL));
  }

  @Test
  void instanceFieldsArePrivateUnlessInjected() {
    fields()
        .that()
        .areNotStatic()
        .and()
        .areNotAnnotatedWith(
            DescribedPredicate.describe(
                "an injection annotation",
                annotation ->
                    Set.of("Inject", "Context").contains(annotation.getRawType().getSimpleName())))
        .and()
        .doNotHaveModifier(JavaModifier.SYNTHETIC)
        .should()
        .bePrivate()
        .check(PRODUCT);
  }

  private static List<JavaClass> listPublicTypesOutsideInternal() {
    return PRODUCT.stream()
        .filter(type -> !type.getPackageName().equals("dev.latchkey"))
        .filter(type -> !type.getName().startsWith(INTERNAL))
        .filter(ArchitectureTest::isAccessibleToUsers)
        .toList();
  }

  private static boolean isAccessibleToUsers(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(ArchitectureTest::isAccessibleToUsers).orElse(true);
  }

  private static String qualifyPackageName(String name) {
    return name.endsWith("..") || name.startsWith("dev.") ? name : INTERNAL + name;
  }
}
