package dev.latchkey.admin;

import static dev.latchkey.admin.ResponseFactory.createResponse;

import dev.latchkey.internal.admin.LockQueryService;
import dev.latchkey.internal.admin.LockState;
import dev.latchkey.internal.cdi.LockEngineRegistry;
import dev.latchkey.internal.config.AdminConfig;
import dev.latchkey.internal.telemetry.StatisticsRegistry;
import jakarta.annotation.security.PermitAll;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/**
 * The REST resource for inspecting and revoking the locks of all nodes. It responds with 404 unless
 * {@code lock.admin.role} or {@code lock.admin.token} is set. An application that lists its JAX-RS
 * classes must add this one.
 */
@Path("/admin/locks")
@Tag(
    name = "Locks",
    description = "Requires the admin token as Authorization: Bearer, or the admin role.")
@APIResponse(responseCode = "400", description = "A query parameter is invalid")
@APIResponse(responseCode = "401", description = "Credentials are missing or invalid")
@APIResponse(responseCode = "403", description = "The user does not have the admin role")
@APIResponse(responseCode = "500", description = "An internal error, which is logged")
@RequestScoped
@PermitAll // AdminAuthorizer checks access, since the runtime does not know the admin token.
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class AdminResource {
  private static final String JSON = "application/json";

  @Inject LockEngineRegistry engineRegistry;
  @Inject StatisticsRegistry statistics;
  @Context HttpHeaders headers;
  @Context SecurityContext securityContext;

  @Operation(operationId = "list", summary = "Lists the locks whose keys start with a prefix")
  @APIResponse(
      responseCode = "200",
      description = "One page. Pass next as cursor until it is null",
      content =
          @Content(
              mediaType = JSON,
              schema = @Schema(implementation = LockQueryService.Listing.class)))
  @APIResponse(responseCode = "503", description = "Redis is unavailable")
  @GET
  public Response listLocks(
      @QueryParam("manager") @Nullable String manager,
      @QueryParam("prefix") @Nullable String prefix,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("cursor") @Nullable String cursor) {
    return createResponse(() -> authorizeRead(manager).listLocks(prefix, limit, cursor));
  }

  @Operation(operationId = "lock", summary = "Returns one lock")
  @APIResponse(
      responseCode = "200",
      description = "The lock's holders and waiters",
      content = @Content(mediaType = JSON, schema = @Schema(implementation = LockState.class)))
  @APIResponse(responseCode = "404", description = "The key has no holder and no waiter")
  @APIResponse(responseCode = "503", description = "Redis is unavailable")
  @GET
  @Path("lock")
  public Response getLock(
      @QueryParam("manager") @Nullable String manager,
      @Parameter(required = true) @QueryParam("key") @Nullable String key) {
    return createResponse(() -> authorizeRead(manager).getLock(key));
  }

  @Operation(operationId = "revoke", summary = "Revokes the holder with a given fencing token")
  @APIResponse(responseCode = "202", description = "The holder is notified, then the key is freed")
  @APIResponse(responseCode = "204", description = "With now=true: the key is free")
  @APIResponse(responseCode = "409", description = "No holder has that fencing token")
  @APIResponse(responseCode = "503", description = "Redis is unavailable")
  @DELETE
  @Path("lock")
  public Response revokeHolder(
      @QueryParam("manager") @Nullable String manager,
      @Parameter(required = true) @QueryParam("key") @Nullable String key,
      @Parameter(required = true) @QueryParam("token") @Nullable String token,
      @QueryParam("now") @Nullable String now) {
    return createResponse(() -> authorizeWrite(manager).revokeHolder(key, token, now));
  }

  @Operation(operationId = "health", summary = "Checks whether a lock can be granted now")
  @APIResponse(
      responseCode = "200",
      description = "A lock can be granted",
      content = @Content(mediaType = JSON, schema = @Schema(implementation = HealthReport.class)))
  @APIResponse(
      responseCode = "503",
      description = "No lock can be granted; the body has the reason",
      content = @Content(mediaType = JSON, schema = @Schema(implementation = HealthReport.class)))
  @GET
  @Path("health")
  public Response checkHealth(@QueryParam("manager") @Nullable String manager) {
    return createResponse(() -> authorizeRead(manager).checkHealth());
  }

  @Operation(operationId = "stats", summary = "Returns this node's statistics since startup")
  @APIResponse(
      responseCode = "200",
      description = "The statistics by key template",
      content =
          @Content(
              mediaType = JSON,
              schema = @Schema(implementation = AdminRequestHandler.Stats.class)))
  @GET
  @Path("stats")
  public Response getStatistics(@QueryParam("manager") @Nullable String manager) {
    return createResponse(() -> authorizeRead(manager).getStatistics(statistics));
  }

  @Operation(
      operationId = "page",
      summary = "Returns the admin page, which contains no data and requires no credentials")
  @APIResponse(
      responseCode = "200",
      description = "The admin page",
      content = @Content(mediaType = "text/html"))
  @GET
  @Path("ui")
  public Response getPage() {
    return createResponse(
        () -> {
          createAuthorizer().requireEnabled();
          return AdminPage.createHtmlResponse();
        });
  }

  private AdminRequestHandler authorizeRead(@Nullable String manager) throws ProblemException {
    String callerName = createAuthorizer().authorizeRequest(headers, securityContext, false);
    return new AdminRequestHandler(engineRegistry, manager, callerName);
  }

  private AdminRequestHandler authorizeWrite(@Nullable String manager) throws ProblemException {
    String callerName = createAuthorizer().authorizeRequest(headers, securityContext, true);
    return new AdminRequestHandler(engineRegistry, manager, callerName);
  }

  private AdminAuthorizer createAuthorizer() {
    return new AdminAuthorizer(AdminConfig.readFrom(engineRegistry.getPropertySource()));
  }
}
