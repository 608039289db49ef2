package dev.latchkey.internal.redis.protocol;

import static dev.latchkey.internal.redis.protocol.ReplyDecoder.requireSuccess;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.redis.transport.TransportException;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The commands for the handshake, replication and pub/sub, and their decoders. Unless it says
 * otherwise, a decoder throws an error reply in a {@link CompletionException}.
 */
public final class ServerCommands {
  private static final Pattern OWN_SLOTS =
      Pattern.compile("(?m)^\\S+ \\S+ myself,master.* connected(.*)$");
  private static final Pattern SLOT_RANGE = Pattern.compile("(?<= )(\\d+)(?:-(\\d+))?");
  private static final Pattern MIGRATING_SLOT = Pattern.compile("\\[(\\d+)->-");

  /** Must match {@code inspect.lua}, or the handshake would repeat for as long as a backup runs. */
  private static final Pattern ONLINE_REPLICA = Pattern.compile("port=[1-9]\\d*,state=online");

  private ServerCommands() {}

  public static Command createScriptLoad() {
    return new Command(Command.Type.SCRIPT_LOAD, ScriptLoader.BATCH_SCRIPT);
  }

  public static String decodeScriptSha(Object reply) {
    return (String) requireSuccess(reply);
  }

  /** The probe is a script, because some endpoints let only plain commands cross slots. */
  public static Command createCrossSlotProbe(KeyLayout layout) {
    return new Command(
        Command.Type.EVAL, "return 0", 2, layout.getProbeName(0), layout.getProbeName(1));
  }

  /** Returns whether the server rejected {@link #createCrossSlotProbe} for crossing slots. */
  public static boolean decodeEnforcesSlots(Object reply) {
    if (TransportException.hasCode(reply, ErrorCode.CROSS_SLOT)) {
      return true;
    }
    requireSuccess(reply);
    return false;
  }

  public static Command createClusterNodes() {
    return new Command(Command.Type.CLUSTER_NODES);
  }

  /** Returns the slots that the server owns and is not migrating to another. */
  public static BitSet decodeOwnedSlots(Object reply) {
    Matcher ownLine = OWN_SLOTS.matcher((String) requireSuccess(reply));
    String slots = ownLine.find() ? ownLine.group(1) : "";
    BitSet ownedSlots = new BitSet();
    for (Matcher range = SLOT_RANGE.matcher(slots); range.find(); ) {
      String lastSlot = Objects.requireNonNullElse(range.group(2), range.group(1));
      ownedSlots.set(Integer.parseInt(range.group(1)), Integer.parseInt(lastSlot) + 1);
    }
    MIGRATING_SLOT
        .matcher(slots)
        .results()
        .forEach(slot -> ownedSlots.clear(Integer.parseInt(slot.group(1))));
    return ownedSlots;
  }

  public static Command createWait(int replicaCount, long timeoutNanos) {
    return new Command(Command.Type.WAIT, replicaCount, NANOSECONDS.toMillis(timeoutNanos) + 1);
  }

  /** Returns the number of replicas that acknowledged a {@code WAIT}; 0 for an error reply. */
  public static int decodeAckCount(Object reply) {
    return reply instanceof TransportException ? 0 : ((Number) reply).intValue();
  }

  public static Command createReplicationInfo() {
    return new Command(Command.Type.INFO, "replication");
  }

  /** Returns whether {@code INFO replication} lists an online replica; false for an error reply. */
  public static boolean decodeHasOnlineReplica(Object reply) {
    return reply instanceof String info && ONLINE_REPLICA.matcher(info).find();
  }

  public static Command createPing() {
    return new Command(Command.Type.PING);
  }

  public static boolean decodePong(Object reply) {
    return requireSuccess(reply).equals("PONG");
  }

  public static Command createPublish(String channel, String message) {
    return new Command(Command.Type.PUBLISH, channel, message);
  }
}
