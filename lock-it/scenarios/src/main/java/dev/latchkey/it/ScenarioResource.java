package dev.latchkey.it;

import static java.util.Objects.requireNonNull;

import dev.latchkey.LockHandle;
import dev.latchkey.LockKey;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists and runs the scenarios, and acquires locks for multi-process tests. Thread-safe. */
@Path("/it")
@Produces(MediaType.TEXT_PLAIN)
@ApplicationScoped
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class ScenarioResource {
  private final Map<String, LockHandle> handlesByKey = new ConcurrentHashMap<>();

  @Inject Instance<Scenarios> groups;
  @Inject LockManager locks;
  @Inject @Any Instance<LockManager> managers;

  @GET
  @Path("scenarios")
  public String listScenarios() {
    return groups.stream()
        .flatMap(ScenarioResource::streamScenarioMethods)
        .map(Method::getName)
        .sorted()
        .collect(Collectors.joining("\n"));
  }

  @POST
  @Path("scenarios/{name}")
  public String runScenario(@PathParam("name") String name) throws IllegalAccessException {
    Scenarios group =
        groups.stream()
            .filter(
                candidate ->
                    streamScenarioMethods(candidate).map(Method::getName).anyMatch(name::equals))
            .findAny()
            .orElseThrow();
    try {
      streamScenarioMethods(group)
          .filter(scenario -> scenario.getName().equals(name))
          .findAny()
          .orElseThrow()
          .invoke(group);
      return "passed";
    } catch (InvocationTargetException e) {
      StringWriter stackTrace = new StringWriter();
      e.printStackTrace(new PrintWriter(stackTrace));
      return stackTrace.toString();
    }
  }

  @POST
  @Path("held/{key}")
  public String acquireKey(@PathParam("key") String key) {
    LockHandle handle = locks.acquire(LockRequest.of("locked:" + key).waitFor(Duration.ZERO));
    handlesByKey.put(key, handle);
    return Long.toString(handle.token());
  }

  /** Keeps {@code key} locked for a minute, so that the test can find it in Redis. */
  @POST
  @Path("managers/{manager}/{key}")
  public void acquireWithMinimumHold(
      @PathParam("manager") String manager,
      @PathParam("key") String key,
      @QueryParam("waitMillis") @DefaultValue("10000") long waitMillis) {
    managers
        .select(new LockResourceLiteral(manager))
        .get()
        .run(
            LockRequest.of(key)
                .waitFor(Duration.ofMillis(waitMillis))
                .holdAtLeast(Duration.ofMinutes(1)),
            () -> {});
  }

  @DELETE
  @Path("held/{key}")
  public void releaseKey(@PathParam("key") String key) {
    requireNonNull(handlesByKey.remove(key)).close();
  }

  @POST
  @Path("locked/{key}")
  @Locked(key = "${it.template:locked}:{key}", waitFor = "${it.wait:0}")
  public String runLocked(
      @PathParam("key") @LockKey("key") String key, @QueryParam("millis") int millis) {
    Scenarios.sleepMillis(millis);
    return "ran";
  }

  private static Stream<Method> streamScenarioMethods(Scenarios group) {
    return Arrays.stream(group.getClass().getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()));
  }
}
