package dev.latchkey.internal.redis.protocol;

import static dev.latchkey.internal.redis.protocol.ReplyDecoder.requireSuccess;
import static java.util.stream.Collectors.toSet;

import dev.latchkey.internal.redis.transport.Command;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The commands that ask which server is the primary, and their decoders. A decoder throws an error
 * reply in a {@link CompletionException}.
 */
public final class AuthorityCommands {
  private static final Pattern OWN_NODE = Pattern.compile("(?m)^(\\S+) \\S+ myself");
  private static final Pattern PRIMARY_WITH_SLOTS =
      Pattern.compile("(?m)^(\\S+) \\S+ (?:myself,)?master.*connected \\d");
  private static final Pattern REPLICATION_ID = Pattern.compile("(?m)^master_replid:(\\w+)");
  private static final Pattern ROLE = Pattern.compile("(?m)^role:(\\w+)");

  private AuthorityCommands() {}

  /**
   * Unlike {@code SENTINEL MASTER}, this names a promoted replica before the failover has ended.
   */
  public static Command createPrimaryAddressQuery(String masterName) {
    return new Command(Command.Type.SENTINEL, "GET-MASTER-ADDR-BY-NAME", masterName);
  }

  /** Returns the host and the port, or an empty list if the sentinel does not know the name. */
  public static List<String> decodePrimaryAddress(Object reply) {
    return requireSuccess(reply) instanceof List<?> fields
        ? fields.stream().map(String.class::cast).toList()
        : List.of();
  }

  public static Command createSentinelCountQuery(String masterName) {
    return new Command(Command.Type.SENTINEL, "MASTER", masterName);
  }

  /** Returns the number of sentinels that this one knows, including itself and unreachable ones. */
  public static int decodeSentinelCount(Object reply) {
    List<?> fields = (List<?>) requireSuccess(reply);
    return Integer.parseInt((String) fields.get(fields.indexOf("num-other-sentinels") + 1)) + 1;
  }

  /** Returns the server's own node ID from {@code CLUSTER NODES}. */
  public static String decodeOwnNodeId(Object reply) {
    return findFirstGroup(OWN_NODE, reply);
  }

  /** Returns the IDs of the primaries that own slots from {@code CLUSTER NODES}. */
  public static Set<String> decodePrimaryIds(Object reply) {
    return PRIMARY_WITH_SLOTS
        .matcher((String) requireSuccess(reply))
        .results()
        .map(line -> line.group(1))
        .collect(toSet());
  }

  /** Returns the ID from {@code INFO replication} that a primary shares with its replicas. */
  public static String decodeReplicationId(Object reply) {
    return findFirstGroup(REPLICATION_ID, reply);
  }

  /** Returns whether {@code INFO replication} is that of a primary. */
  public static boolean decodeIsPrimary(Object reply) {
    return findFirstGroup(ROLE, reply).equals("master");
  }

  public static Command createNonceWrite(KeyLayout layout, int slot, String nonce) {
    return new Command(
        Command.Type.HSET, layout.getMetadataName(slot), getNonceField(layout), nonce);
  }

  public static void decodeNonceWrite(Object reply) {
    requireSuccess(reply);
  }

  public static List<Command> createNonceRemoval(KeyLayout layout, int slot) {
    return Stream.of(Command.Type.HMGET, Command.Type.HDEL)
        .map(type -> new Command(type, layout.getMetadataName(slot), getNonceField(layout)))
        .toList();
  }

  /** Returns the nonce that {@link #createNonceRemoval} found, or an empty string. */
  public static String decodeNonce(List<Object> replies) {
    return ((List<?>) requireSuccess(replies.getFirst())).getFirst() instanceof String nonce
        ? nonce
        : "";
  }

  private static String getNonceField(KeyLayout layout) {
    return "nonce:" + layout.getInstanceId();
  }

  private static String findFirstGroup(Pattern pattern, Object reply) {
    Matcher matcher = pattern.matcher((String) requireSuccess(reply));
    return matcher.find() ? matcher.group(1) : "";
  }
}
