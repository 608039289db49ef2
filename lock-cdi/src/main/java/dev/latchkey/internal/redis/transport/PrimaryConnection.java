package dev.latchkey.internal.redis.transport;

import java.net.SocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The connection pool of one primary. Instances for the same primary are equal. Thread-safe.
 *
 * <p>A pipeline stays on one socket, and is never resent or redirected, so a {@code WAIT} always
 * covers the commands before it.
 */
public interface PrimaryConnection {
  /** Returns the primary's URI, without credentials. */
  String getAddress();

  /** Returns the address that the primary's host name resolved to. */
  SocketAddress getResolvedAddress();

  int countOpenSockets();

  /**
   * Sends a pipeline, and completes with one reply per command: a number, a string, a list, or a
   * {@link TransportException} for an error reply. Fails with a {@link TransportException} on a
   * connection error or a timeout; any other failure is unexpected.
   *
   * @param blocking whether a command may block its socket, which then serves no other pipeline
   * @param pipelineFactory creates the commands, once the socket is chosen
   */
  CompletableFuture<List<Object>> sendPipeline(
      boolean blocking, Function<SocketHandle, List<Command>> pipelineFactory);

  /** Sends {@code commands}, none of which may block, as one pipeline. */
  default CompletableFuture<List<Object>> sendPipeline(List<Command> commands) {
    return sendPipeline(false, socket -> commands);
  }

  /** Sends {@code commands} over a new socket outside the pool, and closes it. */
  CompletableFuture<List<Object>> sendOnNewSocket(List<Command> commands);

  /** Identifies one socket of the pool. */
  interface SocketHandle {
    /** Runs {@code listener} once the socket is closed. */
    void addCloseListener(Runnable listener);

 /** Closes the socket. The pool replaces it. */
 void close();
  }
}
