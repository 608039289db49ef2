package dev.latchkey.internal.cdi.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.demo.Product;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;

/** Hibernate without Quarkus, which adds no getters: a proxy's public fields are null or zero. */
class HibernateProxyKeyTest {
  interface Signatures {
    void update(Product product);
  }

  private static List<String> formatKeys(String template, Product product) {
    List<String> keys = new ArrayList<>();
    new KeyTemplate(template, Signatures.class, Signatures.class.getMethods()[0])
        .addKeys(new Object[] {product}, keys);
    return keys;
  }

  @Test
  void readsPublicFieldsThroughAProxy() {
    Product product = new Product();
    product.stock = 5;
    try (SessionFactory factory =
            new Configuration()
                .addAnnotatedClass(Product.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:proxies")
                .setProperty("hibernate.hbm2ddl.auto", "create-drop")
                .buildSessionFactory();
        Session session = factory.openSession()) {
      factory.inTransaction(writer -> writer.persist(product));
      Product proxy = session.getReference(Product.class, product.id);
      assertThat(proxy.id).isNull();

      assertThat(formatKeys("{product.id}", proxy)).containsExactly(product.id.toString());
      assertThat(Hibernate.isInitialized(proxy)).isFalse();
      assertThat(formatKeys("{product.stock}", proxy)).containsExactly("5");
    }
  }
}
