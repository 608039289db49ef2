package dev.latchkey.demo;

import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.MapKeyColumn;
import java.time.Instant;
import java.util.Map;

/** A completed checkout. */
@Entity
@SuppressWarnings("NullAway.Init") // Hibernate sets the fields.
public class Purchase {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  public Long id;

  public String userId;
  public Instant placedAt;

  /** Quantities by product ID. */
  @ElementCollection
  @CollectionTable(name = "purchase_item", joinColumns = @JoinColumn(name = "purchase_id"))
  @MapKeyColumn(name = "product_id")
  @Column(name = "quantity")
  public Map<Long, Integer> items;
}
