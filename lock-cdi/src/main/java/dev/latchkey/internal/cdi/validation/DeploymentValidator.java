package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import dev.latchkey.internal.cdi.type.ResolvedType;
import dev.latchkey.internal.cdi.validation.ProducerValidator.BeanDefinition;
import dev.latchkey.internal.engine.LockEngine;
import dev.latchkey.internal.runtime.RuntimeAdapter;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Collects the validation errors of an application. It runs at startup, not in a build extension,
 * because only then are the real parameter names and configuration available. An instance serves
 * one validation, on one thread.
 */
public final class DeploymentValidator {
  private static final Logger LOG = System.getLogger(DeploymentValidator.class.getName());

  private final RuntimeAdapter runtime = RuntimeAdapter.detect();
  private final Set<String> errors = new LinkedHashSet<>();
  private final List<BeanDefinition> beans;
  private final LockedMethodRegistry methodRegistry;
  private final Function<String, LockEngine> engineLookup;

  /**
   * Creates a validator for the beans of {@code beanManager}.
   *
   * @param engineLookup returns the engine for a manager name, or throws {@link
   *     IllegalArgumentException}
   */
  public DeploymentValidator(
      BeanManager beanManager,
      LockedMethodRegistry methodRegistry,
      Function<String, LockEngine> engineLookup) {
    this.beans = findApplicationBeans(beanManager);
    this.methodRegistry = methodRegistry;
    this.engineLookup = engineLookup;
  }

  /**
   * Returns the errors of all beans, and of the other classes that the build has indexed.
   *
   * @param buildTimeIndex called only if {@link RuntimeAdapter#hasBuildTimeIndex}
   */
  public Set<String> validateBeans(Supplier<LockedClassIndex> buildTimeIndex) {
    boolean indexed = runtime.hasBuildTimeIndex();
    LockedClassIndex index = indexed ? buildTimeIndex.get() : LockedClassIndex.EMPTY;
    Set<Class<?>> lockedClasses = validateBeanClasses(type -> !indexed || index.mayHaveLocks(type));
    InterceptionValidator interceptionValidator = createInterceptionValidator(index);
    lockedClasses.forEach(interceptionValidator::validateInterceptedClass);
    interceptionValidator.validateIndexedClasses(beans);
    return errors;
  }

  /** Returns the errors of the classes among {@code classNames} that are not beans. */
  public Set<String> validateWebArchive(List<String> classNames) {
    LockedClassIndex index = new LockedClassIndex(classNames, List.of(), List.of());
    createInterceptionValidator(index).validateIndexedClasses(beans);
    return errors;
  }

  private InterceptionValidator createInterceptionValidator(LockedClassIndex index) {
    return new InterceptionValidator(index, runtime, methodRegistry, errors::add);
  }

  /** Returns the bean classes that have locks. */
  private Set<Class<?>> validateBeanClasses(Predicate<Class<?>> mayHaveLocks) {
    ProducerValidator producerValidator =
        new ProducerValidator(
            beans, methodRegistry, errors::add, warning -> LOG.log(Level.WARNING, warning));
    Set<Class<?>> visitedClasses = new HashSet<>();
    Set<Class<?>> lockedClasses = new LinkedHashSet<>();
    for (BeanDefinition bean : beans) {
      Class<?> beanClass = bean.beanClass();
      try {
        if (!beanClass.isInterface() && visitedClasses.add(beanClass)) {
          BeanClassValidator classValidator = new BeanClassValidator(beanClass, errors::add);
          if (mayHaveLocks.test(beanClass) && classValidator.validateMethods(methodRegistry)) {
            lockedClasses.add(beanClass);
          }
          classValidator.validateInjectedManagers(engineLookup);
        }
        if (bean.isProduced()) {
          producerValidator.validateProducedBean(bean);
        }
      } catch (LinkageError | TypeNotPresentException e) {
        // A library's bean may refer to absent classes. A locked one is validated when called.
        LOG.log(Level.DEBUG, "Cannot inspect " + beanClass.getName(), e);
      }
    }
    return lockedClasses;
  }

  private static List<BeanDefinition> findApplicationBeans(BeanManager beanManager) {
    return beanManager.getBeans(Object.class, Any.Literal.INSTANCE).stream()
        .filter(bean -> bean.getBeanClass() != null)
        .map(DeploymentValidator::createDefinition)
        .filter(
            bean ->
                !FrameworkBeanFilter.isFrameworkType(bean.beanClass())
                    || !bean.types().stream().allMatch(FrameworkBeanFilter::isFrameworkType))
        .sorted(Comparator.comparing(bean -> bean.beanClass().getName()))
        .toList();
  }

  private static BeanDefinition createDefinition(Bean<?> bean) {
    ResolvedType objectType = new ResolvedType(Object.class);
    return new BeanDefinition(
        bean.getBeanClass(),
        bean.getTypes().stream()
            .<Class<?>>map(type -> objectType.resolveType(type).getRawType())
            .toList());
  }
}
