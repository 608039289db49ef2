package dev.latchkey.it.payara;

import dev.latchkey.it.ProducedBean;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.InterceptionFactory;

@Dependent
class InterceptedBeanProducer {
  @Produces
  ProducedBean createInterceptedBean(InterceptionFactory<ProducedBean> factory) {
    return factory.createInterceptedInstance(new ProducedBean());
  }
}
