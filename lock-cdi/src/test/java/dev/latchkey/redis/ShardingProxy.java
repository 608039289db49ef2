package dev.latchkey.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.latchkey.fixtures.RedisServer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One endpoint in front of the primaries of a cluster, as some managed services provide. It follows
 * {@code MOVED} itself, sends keyless commands to the first shard, and keeps a client's connection
 * open while a shard is down. It supports only RESP2.
 */
final class ShardingProxy implements AutoCloseable {
  private final List<RedisServer> shards;
  private final ServerSocket listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());

  ShardingProxy(List<RedisServer> shards) throws IOException {
    this.shards = shards;
    startDaemonThread(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            startDaemonThread(() -> serveClient(client));
          }
        });
  }

  int getPort() {
    return listener.getLocalPort();
  }

  /** Stops listening. Each connection ends when its client closes it. */
  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void serveClient(Socket client) throws IOException {
    Map<RedisServer, Socket> connections = new HashMap<>();
    try (client) {
      client.setTcpNoDelay(true);
      InputStream requests = new BufferedInputStream(client.getInputStream());
      while (true) {
        String request = readValue(requests);
        String command = request.split("\r\n", 4)[2].toUpperCase(Locale.ROOT);
        if (command.equals("SUBSCRIBE")) {
          forwardSubscription(request, requests, client);
          return;
        }
        String reply = "";
        for (RedisServer shard : shards) {
          reply = sendRequest(connections, shard, request);
          if (!command.equals("SCRIPT") && !reply.startsWith("-MOVED")) {
            break;
          }
        }
        client.getOutputStream().write(reply.getBytes(ISO_8859_1));
      }
    } finally {
      for (Socket connection : connections.values()) {
        connection.close();
      }
    }
  }

  /** One shard suffices, since a cluster broadcasts every message. */
  private void forwardSubscription(String request, InputStream requests, Socket client)
      throws IOException {
    try (Socket server = connectTo(shards.getFirst())) {
      startDaemonThread(() -> server.getInputStream().transferTo(client.getOutputStream()));
      server.getOutputStream().write(request.getBytes(ISO_8859_1));
      requests.transferTo(server.getOutputStream());
    }
  }

  private static String sendRequest(
      Map<RedisServer, Socket> connections, RedisServer shard, String request) throws IOException {
    try {
      if (!connections.containsKey(shard)) {
        connections.put(shard, connectTo(shard));
      }
      Socket connection = connections.get(shard);
      connection.getOutputStream().write(request.getBytes(ISO_8859_1));
      // Only one reply is pending, so the buffer cannot consume a part of another.
      return readValue(new BufferedInputStream(connection.getInputStream()));
    } catch (IOException shardDown) {
      try (Socket closed = connections.remove(shard)) {
        return "-CLUSTERDOWN The shard is unreachable\r\n";
      }
    }
  }

  private static Socket connectTo(RedisServer shard) throws IOException {
    return new Socket(InetAddress.getLoopbackAddress(), shard.getPort());
  }

  /** Returns one encoded RESP value, with one character per byte. */
  private static String readValue(InputStream input) throws IOException {
    StringBuilder value = new StringBuilder();
    for (int character = 0; character != '\n'; value.append((char) character)) {
      character = input.read();
      if (character < 0) {
        throw new EOFException();
      }
    }
    char type = value.charAt(0);
    int length = type == '$' || type == '*' ? Integer.parseInt(value.substring(1).strip()) : -1;
    if (type == '$' && length >= 0) {
      value.append(new String(input.readNBytes(length + 2), ISO_8859_1));
    }
    for (int index = 0; type == '*' && index < length; index++) {
      value.append(readValue(input));
    }
    return value.toString();
  }

  private interface IoTask {
    void run() throws IOException;
  }

  private static void startDaemonThread(IoTask task) {
    Thread.ofPlatform()
        .name("sharding-proxy")
        .daemon()
        .start(
            () -> {
              try {
                task.run();
              } catch (IOException closed) {
                // Expected at the end of every connection: one of its sockets was closed.
              }
            });
  }
}
