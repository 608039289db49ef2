package dev.latchkey.admin;

import static dev.latchkey.admin.QueryParameterParser.stripToNull;
import static dev.latchkey.admin.ResponseFactory.createJsonResponse;
import static dev.latchkey.internal.util.MessageFormatter.quote;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.latchkey.internal.admin.LockQueryService;
import dev.latchkey.internal.cdi.LockEngineRegistry;
import dev.latchkey.internal.config.ManagerName;
import dev.latchkey.internal.store.InvalidCursorException;
import dev.latchkey.internal.store.LockAdmin;
import dev.latchkey.internal.store.LockSnapshot;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.store.StoreHealth;
import dev.latchkey.internal.telemetry.StatisticsRegistry;
import dev.latchkey.internal.telemetry.TemplateStats;
import dev.latchkey.internal.util.MessageFormatter;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.ResponseBuilder;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Handles one authorized request for one manager. Query parameters are passed in unparsed. */
final class AdminRequestHandler {
  /** Named after the public class, which users' logging configurations refer to. */
  private static final Logger LOG = System.getLogger("dev.latchkey.admin.AdminResource");

  /** The JSON body of the statistics route. */
  record Stats(String manager, String node, long uptimeMillis, List<TemplateStats> templates) {}

  private final Set<String> managerNames;
  private final String managerName;
  private final LockAdmin admin;
  private final LockQueryService queryService;
  private final String callerName;

  /**
   * Selects the manager.
   *
   * @param manager if absent, the default manager is selected, or else the first by name
   * @param callerName the authorized caller, for the log and a revoked holder's exception
   */
  AdminRequestHandler(
      LockEngineRegistry engineRegistry, @Nullable String manager, String callerName)
      throws ProblemException {
    this.managerNames = engineRegistry.getEngines().keySet();
    this.managerName = resolveManagerName(stripToNull(manager), managerNames);
    this.admin = engineRegistry.findAdmin(managerName).orElseThrow();
    this.queryService = new LockQueryService(admin);
    this.callerName = callerName;
  }

  ResponseBuilder listLocks(
      @Nullable String prefix, @Nullable String limit, @Nullable String cursor)
      throws ProblemException, StoreException {
    String keyPrefix = QueryParameterParser.parsePrefix(prefix);
    int pageSize = QueryParameterParser.parseLimit(limit);
    return createJsonResponse(
        200, queryListing(queryService, keyPrefix, pageSize, stripToNull(cursor)));
  }

  /** Reads one page, and maps an invalid {@code cursor} to status 400. */
  static LockQueryService.Listing queryListing(
      LockQueryService queryService, String keyPrefix, int pageSize, @Nullable String cursor)
      throws ProblemException, StoreException {
    try {
      return queryService.listLocks(keyPrefix, pageSize, cursor);
    } catch (InvalidCursorException e) {
      throw ProblemException.createBadParameter(
          requireNonNullElse(e.getMessage(), LockAdmin.MALFORMED_CURSOR_MESSAGE));
    }
  }

  ResponseBuilder getLock(@Nullable String key) throws ProblemException, StoreException {
    return createJsonResponse(
        200,
        queryService
            .findLock(QueryParameterParser.parseKey(key))
            .orElseThrow(
                () -> ProblemException.createNotFound("The key has no holder and no waiter.")));
  }

  ResponseBuilder revokeHolder(@Nullable String key, @Nullable String token, @Nullable String now)
      throws ProblemException, StoreException {
    String lockKey = QueryParameterParser.parseKey(key);
    long fencingToken = QueryParameterParser.parseFencingToken(token);
    boolean immediately = QueryParameterParser.parseNow(now);
    LockSnapshot.Holder holder =
        queryService.revokeHolder(lockKey, fencingToken, immediately, callerName).orElse(null);
    if (holder == null) {
      throw new ProblemException(
          409,
          "not-held",
          "That grant no longer holds the lock.",
          "No holder has fencing token "
              + fencingToken
              + ". Nothing was changed. Read the lock again for its current token.");
    }
    LOG.log(
        Level.WARNING,
        quote(callerName)
            + (immediately ? " has freed" : " has revoked")
            + " lock "
            + quote(lockKey)
            + ", token "
            + fencingToken
            + ", held by "
            + quote((holder.node() + " " + holder.method()).strip())
            + ".");
    return Response.status(immediately ? 204 : 202);
  }

  ResponseBuilder checkHealth() {
    StoreHealth health = admin.startHealthCheck().get();
    return createJsonResponse(
        health.reason() == null ? 200 : 503, HealthReport.of(health, managerName, managerNames));
  }

  ResponseBuilder getStatistics(StatisticsRegistry statistics) {
    return createJsonResponse(
        200,
        new Stats(
            managerName,
            LockAdmin.getNodeName(),
            ManagementFactory.getRuntimeMXBean().getUptime(),
            statistics.getTemplateStats(managerName)));
  }

  /** {@code managerNames} is sorted, so the default manager's empty name is first. */
  private static String resolveManagerName(@Nullable String requestedName, Set<String> managerNames)
      throws ProblemException {
    String alias = requireNonNullElse(requestedName, managerNames.iterator().next());
    for (String name : managerNames) {
      if (ManagerName.normalizeName(name).equals(ManagerName.normalizeName(alias))) {
        return name;
      }
    }
    throw ProblemException.createBadParameter(
        "manager must be one of "
            + managerNames.stream().map(MessageFormatter::quote).collect(joining(", "))
            + ", but is "
            + quote(alias)
            + ".");
  }
}
