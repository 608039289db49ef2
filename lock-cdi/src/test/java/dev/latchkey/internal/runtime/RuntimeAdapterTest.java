package dev.latchkey.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.redis.RedisLockManager;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RuntimeAdapterTest {
  /** Returns the fencing token of one acquisition from the Redis at {@code address}. */
  public static final class StandaloneProgram implements ToLongFunction<String> {
    @Override
    public long applyAsLong(String address) {
      try (RedisLockManager manager =
              RedisLockManager.open(
                  Map.of("lock.redis.address", address, "lock.redis.trust-empty-store", "true"));
          LockHandle handle = manager.acquire(LockRequest.of("standalone"))) {
        return handle.token();
      }
    }
  }

  /** Defines Latchkey's classes anew, with no container or optional library visible to them. */
  private static final class StandaloneClassLoader extends ClassLoader {
    private static final Pattern HIDDEN_CLASSES =
        Pattern.compile(
            "(jakarta|org\\.eclipse\\.microprofile|org\\.jboss|io\\.(quarkus|smallrye|vertx|opentelemetry))\\..*");

    StandaloneClassLoader() {
      super(RuntimeAdapterTest.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      if (HIDDEN_CLASSES.matcher(name).matches()) {
        throw new ClassNotFoundException(name);
      } else if (!name.startsWith("dev.latchkey.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      try (InputStream classFile = getResourceAsStream(name.replace('.', '/') + ".class")) {
        byte[] bytecode = classFile.readAllBytes();
        return defineClass(name, bytecode, 0, bytecode.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  @Test
  @SuppressWarnings("unchecked") // StandaloneProgram implements it.
  void redisLockManagerRunsOnPlainAdapterWithoutJakarta() throws ReflectiveOperationException {
    ClassLoader loader = new StandaloneClassLoader();
    var program =
        (ToLongFunction<String>)
            loader.loadClass(StandaloneProgram.class.getName()).getConstructor().newInstance();

    try (RedisServer redis = new RedisServer()) {
      assertThat(program.applyAsLong(redis.getAddress())).isPositive();
    }
  }

  /** The test class path has ArC's jar and Weld's API, but not Quarkus. */
  @Test
  void doesNotDetectQuarkusFromArcJarAlone() {
    assertThat(RuntimeAdapter.detect()).isInstanceOf(WeldRuntimeAdapter.class);
  }
}
