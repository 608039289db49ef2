package dev.latchkey.it.payara;

import static java.util.Objects.requireNonNull;

import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** POST suspends a request in a locked method, and DELETE completes that request. */
@WebServlet(urlPatterns = "/async-servlet", asyncSupported = true)
@SuppressWarnings({"NullAway.Init", "serial"}) // The container injects the fields.
public class AsyncServlet extends HttpServlet {
  private final Queue<AsyncContext> suspendedRequests = new ConcurrentLinkedQueue<>();

  @Inject Exporter exporter;

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response) {
    suspendedRequests.add(
        switch (request.getParameter("source")) {
          case "argument" -> exporter.startOnArgument(request);
          case "injection" -> exporter.startOnInjectedRequest();
          default -> throw new IllegalArgumentException("source must be argument or injection.");
        });
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response) {
    response.setStatus(suspendedRequests.isEmpty() ? 404 : 200);
  }

  @Override
  protected void doDelete(HttpServletRequest request, HttpServletResponse response) {
    requireNonNull(suspendedRequests.poll()).complete();
  }

  /** Calls {@code startAsync()} under a lock. */
  @ApplicationScoped
  public static class Exporter {
    @Inject HttpServletRequest injectedRequest;

    @Locked(key = "locked:export")
    public AsyncContext startOnArgument(HttpServletRequest request) {
      return request.startAsync();
    }

    @Locked(key = "locked:export")
    public AsyncContext startOnInjectedRequest() {
      return injectedRequest.startAsync();
    }
  }
}
