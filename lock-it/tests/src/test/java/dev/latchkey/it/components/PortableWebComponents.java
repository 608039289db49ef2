package dev.latchkey.it.components;

import static dev.latchkey.it.components.LockProbe.reportLock;

import dev.latchkey.Locked;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.annotation.WebListener;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;

/** The Servlet and JAX-RS components that {@link PortableComponents.Driver} calls. */
public final class PortableWebComponents {
  private PortableWebComponents() {}

  @WebServlet("/servlet")
  public static class ServiceServlet extends HttpServlet {
    @Override
    @Locked(key = "servlet")
    public void service(ServletRequest request, ServletResponse response) {
      reportLock("servlet");
    }
  }

  @WebServlet("/servlet-class")
  @Locked(key = "servletClass")
  public static class LockedServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
      reportLock("servletClass");
    }
  }

  @WebFilter("/servlet")
  public static class LockedFilter implements Filter {
    @Override
    @Locked(key = "filter")
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      reportLock("filter");
      chain.doFilter(request, response);
    }
  }

  @WebListener
  public static class LockedListener implements ServletRequestListener {
    @Override
    @Locked(key = "listener")
    public void requestInitialized(ServletRequestEvent event) {
      reportLock("listener");
    }
  }

  @Path("resource")
  public static class RootResource {
    @Inject SubResource subResource;

    @GET
    @Locked(key = "resource")
    public String getText() {
      reportLock("resource");
      return "";
    }

    @Path("sub")
    @Locked(key = "locator")
    public SubResource locateSubResource() {
      reportLock("locator");
      return subResource;
    }

    @GET
    @Path("failure")
    public String throwException() {
      throw new ArithmeticException();
    }
  }

  @Dependent
  public static class SubResource {
    @GET
    @Locked(key = "subResource")
    public String getText() {
      reportLock("subResource");
      return "";
    }
  }

  @Provider
  public static class RequestFilter implements ContainerRequestFilter {
    @Override
    @Locked(key = "requestFilter")
    public void filter(ContainerRequestContext request) {
      reportLock("requestFilter");
    }
  }

  @Provider
  public static class Mapper implements ExceptionMapper<ArithmeticException> {
    @Override
    @Locked(key = "mapper")
    public Response toResponse(ArithmeticException exception) {
      reportLock("mapper");
      return Response.ok().build();
    }
  }
}
