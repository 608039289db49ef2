package dev.latchkey.internal.cdi.validation;

import dev.latchkey.Locked;
import jakarta.annotation.Nonnull;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Beans whose methods delegate to each other, for {@link SelfInvocationValidatorTest}. */
@SuppressWarnings("unused")
final class DelegationFixtures {
  private DelegationFixtures() {}

  abstract static class Repository {
    @Locked(key = "item:{id}")
    public String save(String id) {
      return id;
    }

    @Locked(key = "item:{ids}")
    public void saveAll(List<String> ids) {}

    @Locked(key = "item:{ids}")
    public void deleteAll(Set<String> ids) {}
  }

  static class ConvertingOverloads extends Repository {
    @Locked(key = "item:{id}")
    public String save(UUID id) {
      return save(id.toString());
    }

    @Locked(key = "item:{id}")
    public String save(long id) {
      return save(String.valueOf(id)) + save(Long.toString(id));
    }

    @Locked(key = "item:{id}")
    public String save(Integer id) {
      return save(id.toString());
    }
  }

  static class SingletonOverloads extends Repository {
    @Locked(key = "item:{id}")
    public void replace(String id) {
      deleteAll(Set.of(id));
      saveAll(List.of(id));
      List.of(id).forEach(this::save);
    }
  }

  static class ElementStreams extends Repository {
    @Locked(key = "item:{ids}")
    public List<String> saveEach(List<String> ids) {
      ids.stream().filter(id -> !id.isEmpty()).sorted().forEach(this::save);
      saveAll(ids.stream().distinct().toList());
      return ids.stream().map(id -> save(id).trim()).toList();
    }
  }

  static class AnnotatedHelper extends Repository {
    @Locked(key = "item:{id}")
    public String replace(String id) {
      return saveOnce(id);
    }

    @Nonnull
    @Transactional
    private String saveOnce(String id) {
      return save(id);
    }
  }

  static class AsyncOverloads {
    @Locked(key = "item:{id}")
    public CompletionStage<String> save(String id) {
      return CompletableFuture.completedStage(id);
    }

    @Locked(key = "item:{id}")
    public CompletionStage<String> saveIfChanged(String id, boolean changed) {
      return changed ? save(id) : CompletableFuture.completedStage(id);
    }

    @Locked(key = "item:{id}")
    public CompletionStage<String> saveOrFail(String id) {
      try {
        return save(id);
      } catch (IllegalStateException e) {
        return CompletableFuture.failedStage(e);
      }
    }
  }

  static class SelfReferences extends Repository {
    @Inject Instance<SelfReferences> instance;
    @Inject Provider<SelfReferences> provider;

    public String saveTwice(String id) {
      System.getLogger("test").log(System.Logger.Level.DEBUG, "{0}", this);
      return instance.get().save(id) + provider.get().save(id);
    }
  }

  /** The methods that Lombok generates for {@code @Data}. */
  @Locked(key = "settings")
  static class Accessors {
    private String name;

    Accessors() {
      setName("default");
    }

    @PostConstruct
    void initializeName() {
      setName(getName().trim());
    }

    public String getName() {
      return name;
    }

    public void setName(String name) {
      this.name = name;
    }

    protected boolean canEqual(Object other) {
      return other instanceof Accessors;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Accessors that && canEqual(that) && getName().equals(that.getName());
    }

    @Override
    public int hashCode() {
      return getName().hashCode();
    }

    @Override
    public String toString() {
      return "Accessors(name=" + getName() + ")";
    }
  }

  static class OtherKeys extends Repository {
    @Nonnull private final OtherKeys alias = this;

    public void saveThroughAnnotatedField(String id) {
      alias.save(id);
    }

    @Locked(key = "item:{id}")
    public void saveWithRadix(long id) {
      save(Long.toString(id, 16));
    }

    @Locked(key = "item:{id}")
    public void deletePair(String id, String otherId) {
      deleteAll(Set.of(id, otherId));
    }

    @Locked(key = "item:{ids}")
    public void saveMapped(List<String> ids) {
      ids.stream().map(String::trim).forEach(this::save);
    }

    @Locked(key = "item:{ids}")
    public void saveOtherStream(List<String> ids, List<String> otherIds) {
      otherIds.stream().sorted().forEach(this::save);
    }

    @Locked(key = "item:{ids}")
    public List<String> reuseFunction(List<String> ids, Map<String, String> cache) {
      Function<String, String> function = this::save;
      cache.computeIfAbsent("other", function);
      return ids.stream().map(function).toList();
    }
  }

  @Locked(key = "counter")
  static class Counter {
    private int count;

    public int getCount() {
      return count;
    }

    public int incrementCount() {
      return ++count;
    }

    @Locked(key = "counter")
    public int getLockedCount() {
      return count;
    }

    @Locked(key = "other")
    public int readWithOtherKey() {
      return getCount();
    }

    @Override
    public String toString() {
      return incrementCount() + "/" + getLockedCount();
    }
  }
}
