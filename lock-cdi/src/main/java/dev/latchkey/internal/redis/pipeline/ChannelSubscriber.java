package dev.latchkey.internal.redis.pipeline;

import static dev.latchkey.internal.util.MessageFormatter.formatMillis;

import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.transport.RedisTransport;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.StoreException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Dispatches the messages on this manager's pub/sub channel. Thread-safe. */
final class ChannelSubscriber implements RedisTransport.Subscriber {
  private static final Logger LOG = System.getLogger(ChannelSubscriber.class.getName());

  private final RedisErrors errors;
  private final Runnable onReconnect;
 private final Runnable onHeartbeatRequest;
  private final AtomicBoolean failureLogged = new AtomicBoolean();
  private volatile LongConsumer wakeUpListener = attemptId -> {};
  private volatile Consumer<String> nodeMessageListener = json -> {};

  ChannelSubscriber(RedisErrors errors, Runnable onReconnect, Runnable onHeartbeatRequest) {
 this.onHeartbeatRequest = onHeartbeatRequest;
    this.errors = errors;
    this.onReconnect = onReconnect;
  }

  void setWakeUpListener(LongConsumer listener) {
    wakeUpListener = listener;
  }

  void setNodeMessageListener(Consumer<String> listener) {
    nodeMessageListener = listener;
  }

  @Override
  public void onMessage(String message) {
    if (KeyLayout.isNodeMessage(message)) {
      nodeMessageListener.accept(message);
 } else if (KeyLayout.isHeartbeatRequest(message)) {
 onHeartbeatRequest.run();
 } else {
      wakeUpListener.accept(KeyLayout.parseWakeUp(message));
    }
  }

  @Override
  public void onSubscribed() {
    onReconnect.run();
 onHeartbeatRequest.run();
    wakeUpListener.accept(LockStore.ALL_ATTEMPTS);
  }

  @Override
  public void onFailure(Throwable thrown) {
    StoreException failure = errors.toStoreException(thrown);
    if (failure.getKind() == StoreException.Kind.MISCONFIGURED && !failureLogged.getAndSet(true)) {
      LOG.log(
          Level.WARNING,
          failure.getReason()
              + " Pub/sub is unavailable; waiters poll every "
              + formatMillis(LockStore.POLL_INTERVAL_NANOS)
              + ".");
    }
  }
}
