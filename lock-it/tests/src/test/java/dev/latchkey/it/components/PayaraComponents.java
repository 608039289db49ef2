package dev.latchkey.it.components;

import static dev.latchkey.it.components.LockProbe.reportLock;

import dev.latchkey.Locked;
import jakarta.batch.api.AbstractBatchlet;
import jakarta.batch.runtime.BatchRuntime;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.Id;
import jakarta.persistence.PrePersist;
import jakarta.resource.ResourceException;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.OnMessage;
import jakarta.websocket.server.ServerEndpoint;
import java.util.List;
import java.util.Properties;

/** Components that Payara locks and that Quarkus lacks or treats differently. */
public final class PayaraComponents {
  public static final List<String> KEYS =
      List.of("webSocket", "messageDriven", "batchlet", "entityListener", "privateObserver");
  public static final String PERSISTENCE_XML =
      """
      <persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
        <persistence-unit name="components">
          <properties>
            <property name="eclipselink.weaving" value="false"/>
            <property name="jakarta.persistence.schema-generation.database.action" value="create"/>
          </properties>
        </persistence-unit>
      </persistence>
      """;
  public static final String JOB_XML =
      """
      <job id="probe" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
        <step id="only"><batchlet ref="lockedBatchlet"/></step>
      </job>
      """;

  private PayaraComponents() {}

  @ServerEndpoint("/socket")
  public static class Socket {
    @OnMessage
    @Locked(key = "webSocket")
    public void receiveMessage(String message) {
      reportLock("webSocket");
    }
  }

  @MessageDriven(
      activationConfig =
          @ActivationConfigProperty(propertyName = "resourceAdapter", propertyValue = "messages"))
  public static class MessageBean implements Runnable {
    @Override
    @Locked(key = "messageDriven")
    public void run() {
      reportLock("messageDriven");
    }
  }

  @Named("lockedBatchlet")
  @Dependent
  public static class LockedBatchlet extends AbstractBatchlet {
    @Override
    @Locked(key = "batchlet")
    public String process() {
      reportLock("batchlet");
      return "";
    }
  }

  public static class PlainListener {
    @PrePersist
    @Locked(key = "entityListener")
    public void checkEntity(Object entity) {
      reportLock("entityListener");
    }
  }

  @Entity(name = "Invoice")
  @EntityListeners(PlainListener.class)
  public static class Invoice {
    @Id long id = 1;
  }

  @Dependent
  @Locked(key = "privateObserver")
  public static class PrivateObserver {
    @SuppressWarnings("unused") // The container calls it.
    private void observeEvent(@Observes PortableComponents.Payload event) {
      reportLock("privateObserver");
    }
  }

  @WebServlet("/components")
  public static class DriverServlet extends HttpServlet {
    @Inject PortableComponents.Driver driver;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws ServletException {
      driver.callComponents(request.getLocalPort());
      driver.persistEntity(new PortableComponents.Item());
      driver.persistEntity(new Invoice());
      BatchRuntime.getJobOperator().start("probe", new Properties());
      try {
        MessageAdapter.deliverMessage();
      } catch (ResourceException e) {
        throw new ServletException(e);
      }
    }
  }
}
