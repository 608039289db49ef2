package dev.latchkey.it.quarkus;

import dev.latchkey.it.ProducedBean;
import io.quarkus.arc.InterceptionProxy;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;

@Dependent
class InterceptedBeanProducer {
  @Produces
  ProducedBean createInterceptedBean(InterceptionProxy<ProducedBean> proxy) {
    return proxy.create(new ProducedBean());
  }
}
