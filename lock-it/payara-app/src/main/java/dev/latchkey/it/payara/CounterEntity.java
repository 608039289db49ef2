package dev.latchkey.it.payara;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PostPersist;
import jakarta.persistence.Table;

/** A row of the counter table, for scenarios that depend on the time of the JPA flush. */
@Entity
@Table(name = "counter")
public class CounterEntity {
  @Id String name = "";
  int amount = 1;
  transient Runnable afterInsert = () -> {};

  @PostPersist
  void runAfterInsertCallback() {
    afterInsert.run();
  }
}
