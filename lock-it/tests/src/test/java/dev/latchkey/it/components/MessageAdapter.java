package dev.latchkey.it.components;

import jakarta.resource.ResourceException;
import jakarta.resource.spi.Activation;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.Connector;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import javax.transaction.xa.XAResource;

/** A resource adapter that calls one message-driven bean, since Payara Micro has no JMS broker. */
@Connector
public class MessageAdapter implements ResourceAdapter {
  private static volatile MessageEndpointFactory endpoints;

  public static void deliverMessage() throws ResourceException {
    MessageEndpoint endpoint = endpoints.createEndpoint(null);
    ((Runnable) endpoint).run();
    endpoint.release();
  }

  @Override
  public void start(BootstrapContext context) {}

  @Override
  public void stop() {}

  @Override
  public void endpointActivation(MessageEndpointFactory factory, ActivationSpec spec) {
    setEndpoints(factory);
  }

  @Override
  public void endpointDeactivation(MessageEndpointFactory factory, ActivationSpec spec) {
    setEndpoints(null);
  }

  @Override
  public XAResource[] getXAResources(ActivationSpec[] specs) {
    return new XAResource[0];
  }

  private static void setEndpoints(MessageEndpointFactory factory) {
    endpoints = factory;
  }

  @Activation(messageListeners = Runnable.class)
  public static class Spec implements ActivationSpec {
    private ResourceAdapter adapter;

    @Override
    public void validate() {}

    @Override
    public ResourceAdapter getResourceAdapter() {
      return adapter;
    }

    @Override
    public void setResourceAdapter(ResourceAdapter adapter) {
      this.adapter = adapter;
    }
  }
}
