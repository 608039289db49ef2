package dev.latchkey.internal.redis.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.store.LocalLocks;
import dev.latchkey.internal.store.LockSnapshot;
import dev.latchkey.internal.store.NodeSnapshot;
import dev.latchkey.internal.util.Scheduler;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * Exchanges requests about local holders and waiters with other managers, over the wake-up
 * channels. Most waiters queue in their own JVM, and recording them in Redis would slow every call.
 * Thread-safe.
 */
final class NodeMessenger {
  /** A node that takes longer is reported as not responding. */
  private static final long REPLY_TIMEOUT_NANOS = MILLISECONDS.toNanos(300);

  private final List<AdminOperations> deployments;
  private final String ownInstanceId;
  private final LocalLocks localLocks;
  private final AtomicLong lastRequestId = new AtomicLong();
  private final Map<Long, CompletableFuture<NodeSnapshot>> repliesByRequestId =
      new ConcurrentHashMap<>();

  NodeMessenger(
      List<AdminOperations> deployments,
      String ownInstanceId,
      Scheduler scheduler,
      LocalLocks localLocks) {
    this.deployments = deployments;
    this.ownInstanceId = ownInstanceId;
    this.localLocks = localLocks;
    for (AdminOperations deployment : deployments) {
      deployment
          .getPrimaries()
          .setNodeMessageListener(
              json ->
                  scheduler.dispatchUrgently(
                      () -> handleMessage(deployment, NodeMessage.parseJson(json))));
    }
  }

  /** Returns the replies by instance ID, or empty if even this manager's own reply is missing. */
  Optional<Map<String, NodeSnapshot>> queryNodes(
      Map<String, ? extends Collection<String>> keysByInstanceId) {
    Map<String, Collection<String>> queries = new HashMap<>(keysByInstanceId);
    queries.putIfAbsent(ownInstanceId, List.of());
    Map<String, CompletableFuture<NodeSnapshot>> repliesByInstanceId = new HashMap<>();
    List<Long> requestIds = new ArrayList<>();
    queries.forEach(
        (instanceId, keys) -> {
          var request =
              new NodeMessage.Request(
                  ownInstanceId, lastRequestId.incrementAndGet(), List.copyOf(keys));
          CompletableFuture<NodeSnapshot> reply = new CompletableFuture<>();
          repliesByRequestId.put(request.id(), reply);
          requestIds.add(request.id());
          repliesByInstanceId.put(instanceId, reply);
          sendMessage(instanceId, new NodeMessage(request, null, null));
        });
    new Deadline(REPLY_TIMEOUT_NANOS).awaitCompletion(repliesByInstanceId.values());
    requestIds.forEach(repliesByRequestId::remove);
    Map<String, NodeSnapshot> snapshots =
        repliesByInstanceId.entrySet().stream()
            .filter(entry -> entry.getValue().isDone())
            .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().resultNow()));
    return snapshots.containsKey(ownInstanceId) ? Optional.of(snapshots) : Optional.empty();
  }

  /** A holder that misses the message detects the revocation at its next renewal. */
  void sendRevocation(String key, LockSnapshot.Holder holder, String revokedBy) {
    var revocation = new NodeMessage.Revocation(key, holder.attemptId(), revokedBy);
    sendMessage(holder.instanceId(), new NodeMessage(null, null, revocation));
  }

  /** Publishes on every server of a quorum, since the recipient may be connected to only some. */
  private void sendMessage(String instanceId, NodeMessage message) {
    String json = message.toJson();
    deployments.forEach(deployment -> deployment.publishMessage(instanceId, json));
  }

  private void handleMessage(AdminOperations source, NodeMessage message) {
    NodeMessage.Request request = message.request();
    NodeMessage.Reply reply = message.reply();
    NodeMessage.Revocation revocation = message.revocation();
    if (request != null) {
      var snapshot = NodeMessage.Snapshot.of(localLocks.createSnapshot(request.keys()));
      var response = new NodeMessage(null, new NodeMessage.Reply(request.id(), snapshot), null);
      source.publishMessage(request.senderInstanceId(), response.toJson());
    } else if (reply != null) {
      CompletableFuture<NodeSnapshot> pendingReply = repliesByRequestId.get(reply.requestId());
      if (pendingReply != null) {
        pendingReply.complete(reply.snapshot().toNodeSnapshot());
      }
    } else if (revocation != null) {
      localLocks.revokeHolder(revocation.key(), revocation.attemptId(), revocation.revokedBy());
    }
  }
}
