package dev.latchkey.redis;

import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.redis.transport.PrimaryConnection;
import dev.latchkey.internal.redis.transport.RedisTransport;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.SocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Wraps a transport, so that a test can replace the commands that it sends or throw instead. */
final class RewritingTransport {
  private RewritingTransport() {}

  static RedisTransport wrapTransport(RedisTransport transport, UnaryOperator<Command> rewriter) {
    Map<PrimaryConnection, PrimaryConnection> wrappers = new ConcurrentHashMap<>();
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          Object result = method.invoke(transport, arguments);
          return result instanceof PrimaryConnection connection
              ? wrappers.computeIfAbsent(
                  connection, unused -> new RewritingConnection(connection, rewriter))
              : result;
        };
    return (RedisTransport)
        Proxy.newProxyInstance(
            RedisTransport.class.getClassLoader(), new Class<?>[] {RedisTransport.class}, handler);
  }

  private record RewritingConnection(PrimaryConnection delegate, UnaryOperator<Command> rewriter)
      implements PrimaryConnection {
    @Override
    public String getAddress() {
      return delegate.getAddress();
    }

    @Override
    public SocketAddress getResolvedAddress() {
      return delegate.getResolvedAddress();
    }

    @Override
 public CompletableFuture<List<Object>> sendOnNewSocket(List<Command> commands) {
 return delegate.sendOnNewSocket(commands);
 }

 @Override
 public int countOpenSockets() {
      return delegate.countOpenSockets();
    }

    @Override
    public CompletableFuture<List<Object>> sendPipeline(
        boolean blocking, Function<SocketHandle, List<Command>> pipelineFactory) {
      return delegate.sendPipeline(
          blocking, socket -> pipelineFactory.apply(socket).stream().map(rewriter).toList());
    }
  }
}
