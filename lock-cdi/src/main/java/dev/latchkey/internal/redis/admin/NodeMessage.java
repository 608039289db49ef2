package dev.latchkey.internal.redis.admin;

import com.google.gson.Gson;
import com.google.gson.annotations.SerializedName;
import dev.latchkey.internal.store.NodeSnapshot;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The wire format of a message between managers. Exactly one component is set. Nodes of different
 * releases exchange these, so no serialized name may change.
 */
record NodeMessage(
    @SerializedName("question") @Nullable Request request,
    @SerializedName("reply") @Nullable Reply reply,
    @SerializedName("revoked") @Nullable Revocation revocation) {
  private static final Gson GSON = new Gson();

  /** Requests the local holders and waiters of {@code keys}. */
  record Request(
      @SerializedName("from") String senderInstanceId,
      @SerializedName("id") long id,
      @SerializedName("keys") List<String> keys) {}

  record Reply(
      @SerializedName("id") long requestId, @SerializedName("presence") Snapshot snapshot) {}

  record Revocation(
      @SerializedName("key") String key,
      @SerializedName("attempt") long attemptId,
      @SerializedName("by") String revokedBy) {}

  /** The wire format of a {@link NodeSnapshot}. */
  record Snapshot(
      @SerializedName("node") String node,
      @SerializedName("grants") Map<Long, Grant> grants,
      @SerializedName("crowds") Map<String, List<WaiterGroup>> waiterGroups) {
    static Snapshot of(NodeSnapshot snapshot) {
      return new Snapshot(
          snapshot.node(),
          mapValues(snapshot.grants(), grant -> new Grant(grant.token(), grant.method())),
          mapValues(
              snapshot.waiterGroups(), groups -> groups.stream().map(WaiterGroup::of).toList()));
    }

    NodeSnapshot toNodeSnapshot() {
      return new NodeSnapshot(
          node,
          mapValues(grants, grant -> new NodeSnapshot.Grant(grant.token(), grant.method())),
          mapValues(
              waiterGroups, groups -> groups.stream().map(WaiterGroup::toWaiterGroup).toList()));
    }
  }

  record Grant(@SerializedName("token") long token, @SerializedName("method") String method) {}

  record WaiterGroup(
      @SerializedName("method") String method,
      @SerializedName("seats") int maxHolders,
      @SerializedName("fair") boolean fair,
      @SerializedName("count") int count,
      @SerializedName("ageMillis") long ageMillis) {
    static WaiterGroup of(NodeSnapshot.WaiterGroup group) {
      return new WaiterGroup(
          group.method(), group.maxHolders(), group.fair(), group.count(), group.ageMillis());
    }

    NodeSnapshot.WaiterGroup toWaiterGroup() {
      return new NodeSnapshot.WaiterGroup(method, maxHolders, fair, count, ageMillis);
    }
  }

  static NodeMessage parseJson(String json) {
    return GSON.fromJson(json, NodeMessage.class);
  }

  String toJson() {
    return GSON.toJson(this);
  }

  private static <K, V, R> Map<K, R> mapValues(Map<K, V> map, Function<V, R> mapper) {
    return map.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> mapper.apply(entry.getValue())));
  }
}
