package dev.latchkey.it.components;

import static dev.latchkey.it.components.LockProbe.reportLock;

import dev.latchkey.Locked;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.vertx.ConsumeEvent;
import io.quarkus.websockets.next.OnTextMessage;
import io.smallrye.common.annotation.Blocking;
import io.vertx.core.eventbus.EventBus;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.util.List;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Components and self-invocations that only Quarkus locks, and a main method that calls all. */
public final class QuarkusComponents {
  static final List<String> KEYS =
      List.of(
          "doGet",
          "webSocket",
          "incoming",
          "consumeEvent",
          "scheduled",
          "finalMethod",
          "direct",
          "lambda",
          "reference",
          "innerClass",
          "fromSuperclass",
          "fromDefault",
          "postConstruct");

  @WebServlet("/get")
  public static class GetServlet extends HttpServlet {
    @Override
    @Locked(key = "doGet")
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
      reportLock("doGet");
    }
  }

  @io.quarkus.websockets.next.WebSocket(path = "/socket")
  public static class Socket {
    @OnTextMessage
    @Locked(key = "webSocket")
    void receiveMessage(String message) {
      reportLock("webSocket");
    }
  }

  @ApplicationScoped
  public static class Consumers {
    @Incoming("channel")
    @Blocking
    @Locked(key = "incoming")
    void consumeMessage(String message) {
      reportLock("incoming");
    }

    @ConsumeEvent(value = "address", blocking = true)
    @Locked(key = "consumeEvent")
    void consumeEvent(String message) {
      reportLock("consumeEvent");
    }

    @Scheduled(every = "1h")
    @Locked(key = "scheduled")
    void runJob() {
      reportLock("scheduled");
    }
  }

  @Dependent
  public static final class FinalBean {
    @Locked(key = "finalMethod")
    public final void runTask() {
      reportLock("finalMethod");
    }
  }

  public interface WithDefault {
    void runFromDefault();

    default void callFromDefault() {
      runFromDefault();
    }
  }

  public abstract static class Base {
    abstract void runFromSuperclass();

    void callFromSuperclass() {
      runFromSuperclass();
    }
  }

  @ApplicationScoped
  public static class SelfInvoker extends Base implements WithDefault {
    @PostConstruct
    void initializeBean() {
      runFromCallback();
    }

    void callAll() {
      runDirect();
      Runnable lambda = () -> runFromLambda();
      lambda.run();
      Runnable reference = this::runFromReference;
      reference.run();
      new Runnable() {
        @Override
        public void run() {
          runFromInnerClass();
        }
      }.run();
      callFromSuperclass();
      callFromDefault();
    }

    @Locked(key = "postConstruct")
    void runFromCallback() {
      reportLock("postConstruct");
    }

    @Locked(key = "direct")
    void runDirect() {
      reportLock("direct");
    }

    @Locked(key = "lambda")
    void runFromLambda() {
      reportLock("lambda");
    }

    @Locked(key = "reference")
    void runFromReference() {
      reportLock("reference");
    }

    @Locked(key = "innerClass")
    void runFromInnerClass() {
      reportLock("innerClass");
    }

    @Override
    @Locked(key = "fromSuperclass")
    void runFromSuperclass() {
      reportLock("fromSuperclass");
    }

    @Override
    @Locked(key = "fromDefault")
    public void runFromDefault() {
      reportLock("fromDefault");
    }
  }

  @QuarkusMain
  public static class Main implements QuarkusApplication {
    @Inject PortableComponents.Driver driver;
    @Inject SelfInvoker selfInvoker;
    @Inject FinalBean finalBean;
    @Inject EventBus bus;

    @Inject
    @Channel("channel")
    Emitter<String> emitter;

    @Override
    public int run(String... arguments) throws Exception {
      int port = Integer.parseInt(System.getenv("QUARKUS_HTTP_PORT"));
      driver.callComponents(port);
      driver.persistEntity(new PortableComponents.Item());
      selfInvoker.callAll();
      finalBean.runTask();
      bus.send("address", "message");
      emitter.send("message");
      URI.create("http://127.0.0.1:" + port + "/get").toURL().openStream().close();
      System.out.println(
          "expected keys: "
              + String.join(" ", PortableComponents.KEYS)
              + " "
              + String.join(" ", KEYS)
              + ".");
      Quarkus.waitForExit();
      return 0;
    }
  }
}
