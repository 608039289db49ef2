package dev.latchkey.internal.redis.transport;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.store.LockAdmin;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** Implements the transport with Redisson. Each connect creates a new {@link RedissonInstance}. */
public final class RedissonTransport implements RedisTransport {
  private final RedisConfig config;
  private final Scheduler scheduler;

  /** Redisson's connect blocks, so it has its own thread, the only writer of the fields below. */
  private final ThreadPoolExecutor connectExecutor =
      new ThreadPoolExecutor(
          0, 1, 2, SECONDS, new LinkedBlockingQueue<>(), createThreadFactory("latchkey-connect"));

  private volatile @Nullable RedissonInstance instance;
  private volatile long loadedAtNanos = Long.MAX_VALUE;
  private volatile String nodeName = "";

  public RedissonTransport(RedisConfig config, Scheduler scheduler) {
    this.config = config;
    this.scheduler = scheduler;
  }

  static ThreadFactory createThreadFactory(String threadName) {
    return new DefaultThreadFactory(threadName, true);
  }

  @Override
  public CompletableFuture<?> connect() {
    try {
      return CompletableFuture.runAsync(this::replaceInstance, connectExecutor);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(new TransportException(ErrorCode.CLOSED));
    }
  }

  @Override
  public long getLoadedAtNanos() {
    return Math.min(loadedAtNanos, scheduler.nowNanos());
  }

  @Override
  public String getNodeName() {
    return nodeName;
  }

  @Override
  public List<PrimaryConnection> listPrimaries() {
    return requireNonNull(instance).listPrimaries();
  }

  @Override
  public @Nullable PrimaryConnection findPrimary(int slot) {
    return requireNonNull(instance).findPrimary(slot);
  }

  @Override
  public Map<PrimaryConnection, Integer> findHighestSlots() {
    return requireNonNull(instance).findHighestSlots();
  }

  @Override
  public List<CompletableFuture<List<Object>>> sendToVoters(List<Command> commands) {
    return requireNonNull(instance).getVoters().sendToAll(commands);
  }

  @Override
  public CompletableFuture<Boolean> resolvesTo(String host, String port, SocketAddress address) {
    return requireNonNull(instance).getVoters().resolvesTo(host, port, (InetSocketAddress) address);
  }

  @Override
  public void subscribe(String channel, Subscriber subscriber) {
    requireNonNull(instance).subscribe(channel, subscriber);
  }

  @Override
  public void close() {
    connectExecutor.shutdown();
    try {
      // Netty leaks a connection that opens during its shutdown, so a connect may finish first.
      var unused = connectExecutor.awaitTermination(1, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    connectExecutor.shutdownNow();
    connectExecutor.close();
    RedissonInstance lastInstance = instance;
    if (lastInstance == null) {
      return;
    }
    // Netty's thread-locals on a container's thread would leak the application's class loader.
    try (ExecutorService closeExecutor =
        Executors.newSingleThreadExecutor(createThreadFactory("latchkey-close"))) {
      closeExecutor.execute(lastInstance::shutDown);
    }
  }

  private void replaceInstance() {
    RedissonInstance newInstance = createInstance();
    if (connectExecutor.isShutdown()) {
      newInstance.shutDown();
      throw new CompletionException(new TransportException(ErrorCode.CLOSED));
    }
    try {
      newInstance.connect();
    } catch (RuntimeException | LinkageError e) {
      // It would retain a partial topology, such as a primary that has since been replaced.
      newInstance.shutDown();
      throw new CompletionException(RedissonErrorClassifier.classifyException(e));
    }
    RedissonInstance oldInstance = instance;
    instance = newInstance;
    if (oldInstance != null) {
      oldInstance.shutDown();
    }
  }

  private RedissonInstance createInstance() {
    try {
      nodeName = LockAdmin.getNodeName();
      return new RedissonInstance(config, scheduler);
    } catch (StoreException e) {
      throw new CompletionException(e);
    } catch (RuntimeException e) {
      throw new CompletionException(RedissonErrorClassifier.classifyException(e));
    } finally {
      loadedAtNanos = getLoadedAtNanos();
    }
  }
}
