package dev.latchkey.redis;

import com.google.gson.GsonBuilder;
import dev.latchkey.LockManager;
import dev.latchkey.admin.Inspector;
import dev.latchkey.core.StoreFailure;
import java.util.Map;

/** Compiled with the released sources, so it uses their class names. See ReleasedNode. */
public final class ReleasedNodeDriver {
  public static LockManager open(Map<String, String> settings) {
    return RedisLockManager.open(settings);
  }

  public static String listAsJson(LockManager manager) throws StoreFailure {
    return new GsonBuilder().serializeNulls().create().toJson(createInspector(manager).list("", 100, null));
  }

  public static boolean revoke(LockManager manager, String key, long token) throws StoreFailure {
    return createInspector(manager).revoke(key, token, false, "released node").isPresent();
  }

  private static Inspector createInspector(LockManager manager) {
    return new Inspector(((RedisLockManager) manager).directory());
  }
}
