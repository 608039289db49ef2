package dev.latchkey.bench.forked;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * A TCP proxy that adds 1 ms to each round trip to Redis. Its queue is unbounded, so it does not
 * limit throughput. Only requests are delayed: to a client that is equivalent to 0.5 ms in each
 * direction, and it needs half as many timed waits.
 */
public final class DelayProxy {
  static final String READY_MESSAGE = "proxy listening";

  private static final int ACCEPT_BACKLOG = 512;

  private record DelayedWrite(long dueNanos, SocketChannel destination, ByteBuffer bytes) {}

  private record Route(SocketChannel destination, boolean delayed) {}

  private interface IoLoop {
    void run() throws IOException, InterruptedException;
  }

  private final BlockingQueue<DelayedWrite> delayedWrites = new LinkedBlockingQueue<>();
  private final ByteBuffer readBuffer = ByteBuffer.allocateDirect(1 << 16);
  private volatile long delayNanos;

  private DelayProxy() {}

  /**
   * The arguments are the listening port and the Redis port. The first byte on standard input
   * enables the delay, and the process exits when standard input closes.
   */
  public static void main(String[] arguments) throws IOException {
    DelayProxy proxy = new DelayProxy();
    ServerSocketChannel listener =
        ServerSocketChannel.open().bind(createLoopbackAddress(arguments[0]), ACCEPT_BACKLOG);
    InetSocketAddress redisAddress = createLoopbackAddress(arguments[1]);
    startDaemonThread(() -> proxy.runSelectorLoop(listener, redisAddress));
    startDaemonThread(proxy::runDelayedWriteLoop);
    System.out.println(READY_MESSAGE);
    while (System.in.read() >= 0) {
      proxy.delayNanos = MILLISECONDS.toNanos(1);
    }
  }

  private void runSelectorLoop(ServerSocketChannel listener, InetSocketAddress redisAddress)
      throws IOException {
    Selector selector = Selector.open();
    listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    while (selector.isOpen()) {
      selector.select();
      for (SelectionKey key : selector.selectedKeys()) {
        if (!key.isValid()) {
          continue;
        }
        if (key.attachment() instanceof Route route) {
          forwardBytes((SocketChannel) key.channel(), route);
        } else {
          SocketChannel client = listener.accept();
          SocketChannel server = SocketChannel.open(redisAddress);
          registerRoute(selector, client, new Route(server, true));
          registerRoute(selector, server, new Route(client, false));
        }
      }
      selector.selectedKeys().clear();
    }
  }

  private void forwardBytes(SocketChannel source, Route route) throws IOException {
    int byteCount;
    try {
      byteCount = source.read(readBuffer.clear());
    } catch (IOException connectionReset) {
      byteCount = -1;
    }
    if (byteCount < 0) {
      source.close();
      route.destination().close();
    } else if (route.delayed()) {
      ByteBuffer copy = ByteBuffer.allocate(byteCount).put(readBuffer.flip()).flip();
      delayedWrites.add(
          new DelayedWrite(System.nanoTime() + delayNanos, route.destination(), copy));
    } else {
      writeAllBytes(route.destination(), readBuffer.flip());
    }
  }

  /** Needs its own thread, because a selector's timeout has a resolution of 1 ms. */
  private void runDelayedWriteLoop() throws IOException, InterruptedException {
    while (true) {
      DelayedWrite write = delayedWrites.take();
      while (write.dueNanos() - System.nanoTime() > 0) {
        LockSupport.parkNanos(write.dueNanos() - System.nanoTime());
      }
      writeAllBytes(write.destination(), write.bytes());
    }
  }

  private static void writeAllBytes(SocketChannel destination, ByteBuffer bytes)
      throws IOException {
    try {
      destination.write(bytes);
      while (bytes.hasRemaining()) {
        LockSupport.parkNanos(1);
        destination.write(bytes);
      }
    } catch (IOException connectionClosed) {
      destination.close();
    }
  }

  private static void registerRoute(Selector selector, SocketChannel source, Route route)
      throws IOException {
    source
        .setOption(StandardSocketOptions.TCP_NODELAY, true)
        .configureBlocking(false)
        .register(selector, SelectionKey.OP_READ, route);
  }

  private static InetSocketAddress createLoopbackAddress(String port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
  }

  @SuppressWarnings("SystemExitOutsideMain") // If only one loop ended, clients would hang.
  private static void startDaemonThread(IoLoop loop) {
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try {
                loop.run();
              } catch (Exception e) {
                e.printStackTrace(System.out);
                System.exit(1);
              }
            });
  }
}
