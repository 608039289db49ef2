package dev.latchkey.it.components;

import dev.latchkey.Locked;
import jakarta.annotation.PostConstruct;
import jakarta.batch.api.AbstractBatchlet;
import jakarta.ejb.Stateless;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.servlet.FilterChain;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ResourceContext;
import jakarta.ws.rs.core.Context;
import java.util.List;

/** Code that would run unlocked on Payara. */
public final class InvalidPayaraComponents {
  public static final List<String> ERRORS =
      List.of(
          "@Locked on GetServlet.doGet: jakarta.servlet.http.HttpServlet.service",
          "@Locked on LockedHttpFilter.doFilter: jakarta.servlet.http.HttpFilter.doFilter calls it"
              + " on this",
          "@Locked on Orders.placeOrder: Orders.placeOrders calls it on this",
          "@Locked on SessionBean.runTask: SessionBean.initializeBean calls it on this",
          "@Locked on UnscopedResource.getText, key: {typo} names no parameter",
          "@Locked on SubResource: UnscopedResource.locateByClass creates an instance outside",
          "@Locked on SubResource: UnscopedResource.locateByContext creates an instance outside",
          "@Locked on PlainBatchlet: the class is not a CDI bean");

  private InvalidPayaraComponents() {}

  @WebServlet("/get")
  public static class GetServlet extends HttpServlet {
    @Override
    @Locked(key = "k")
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {}
  }

  @WebFilter("/get")
  public static class LockedHttpFilter extends HttpFilter {
    @Override
    @Locked(key = "k")
    protected void doFilter(
        HttpServletRequest request, HttpServletResponse response, FilterChain chain) {}
  }

  @ApplicationScoped
  public static class Orders {
    public void placeOrders(List<String> ids) {
      ids.forEach(this::placeOrder);
    }

    @Locked(key = "order:{id}")
    public void placeOrder(String id) {}
  }

  @Stateless
  public static class SessionBean {
    @PostConstruct
    void initializeBean() {
      runTask();
    }

    @Locked(key = "k")
    public void runTask() {}
  }

  @Path("unscoped")
  public static class UnscopedResource {
    @Context ResourceContext resources;

    @GET
    @Locked(key = "{typo}")
    public String getText() {
      return "";
    }

    @Path("class")
    public Class<SubResource> locateByClass() {
      return SubResource.class;
    }

    @Path("context")
    public SubResource locateByContext() {
      return resources.getResource(SubResource.class);
    }
  }

  @RequestScoped
  public static class SubResource {
    @GET
    @Locked(key = "k")
    public String getText() {
      return "";
    }
  }

  public static class PlainBatchlet extends AbstractBatchlet {
    @Override
    @Locked(key = "k")
    public String process() {
      return "";
    }
  }
}
