package dev.latchkey.it.components;

import static dev.latchkey.it.components.LockProbe.reportLock;

import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.PrePersist;
import jakarta.transaction.Transactional;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.util.List;

/**
 * Components that both Payara and Quarkus lock. {@code lock-it/consumer-projects} compiles this
 * file too.
 */
public final class PortableComponents {
  public static final List<String> KEYS =
      List.of(
          "servlet",
          "servletClass",
          "filter",
          "listener",
          "resource",
          "locator",
          "subResource",
          "requestFilter",
          "mapper",
          "observer",
          "asyncObserver",
          "producer",
          "disposer",
          "entityListenerBean",
          "selfReference",
          "sameKey",
          "override");

  private PortableComponents() {}

  public record Payload() {}

  @ApplicationScoped
  public static class Callbacks {
    @Locked(key = "observer")
    void observeEvent(@Observes Payload event) {
      reportLock("observer");
    }

    @Locked(key = "asyncObserver")
    void observeAsyncEvent(@ObservesAsync Payload event) {
      reportLock("asyncObserver");
    }

    @Produces
    @Locked(key = "producer")
    Payload createPayload() {
      reportLock("producer");
      return new Payload();
    }

    @Locked(key = "disposer")
    void disposePayload(@Disposes Payload payload) {
      reportLock("disposer");
    }
  }

  @ApplicationScoped
  public static class ListenerBean {
    @PrePersist
    @Locked(key = "entityListenerBean")
    public void checkEntity(Object entity) {
      reportLock("entityListenerBean");
    }
  }

  @Entity(name = "Item")
  @EntityListeners(ListenerBean.class)
  public static class Item {
    @Id long id = 1;
  }

  /** Concrete and not a bean, but only used as the superclass of one. */
  public static class BaseService {
    @Locked(key = "override")
    public void saveItem() {
      reportLock("override");
    }
  }

  @ApplicationScoped
  public static class Service extends BaseService {
    @Inject Service self;

    public void callSelfReference() {
      self.runOuter();
    }

    @Locked(key = {"selfReference", "sameKey"})
    public void runOuter() {
      reportLock("selfReference");
      runInner();
    }

    @Locked(key = "sameKey")
    public void runInner() {
      reportLock("sameKey");
    }

    @Override
    @Locked(key = "override")
    public void saveItem() {
      super.saveItem();
    }
  }

  /** Quarkus removes it as unused, and nothing instantiates it. */
  @ApplicationScoped
  public static class UnusedService {
    @Locked(key = "unused")
    public void runTask() {
      reportLock("unused");
    }
  }

  @ApplicationScoped
  public static class Driver {
    @Inject Event<Payload> events;
    @Inject Instance<Payload> payloads;
    @Inject Service service;
    @PersistenceContext EntityManager entities;

    @Transactional
    public void persistEntity(Object entity) {
      entities.persist(entity);
    }

    /** Calls every component, and sends a message to the WebSocket endpoint at {@code /socket}. */
    public void callComponents(int port) {
      events.fire(new Payload());
      events.fireAsync(new Payload());
      payloads.destroy(payloads.get());
      service.callSelfReference();
      service.saveItem();
      try (HttpClient client =
          HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
        for (String path :
            List.of("servlet", "servlet-class", "resource", "resource/sub", "resource/failure")) {
          URI uri = URI.create("http://127.0.0.1:" + port + "/" + path);
          client
              .sendAsync(
                  HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.discarding())
              .join();
        }
        URI uri = URI.create("ws://127.0.0.1:" + port + "/socket");
        WebSocket socket =
            client.newWebSocketBuilder().buildAsync(uri, new WebSocket.Listener() {}).join();
        socket.sendText("message", true).join().sendClose(WebSocket.NORMAL_CLOSURE, "").join();
      }
    }
  }
}
