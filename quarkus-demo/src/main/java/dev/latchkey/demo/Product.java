package dev.latchkey.demo;

import com.fasterxml.jackson.annotation.JsonIgnore;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;

/** A product that can be added to a cart. */
@Entity
@SuppressWarnings("NullAway.Init") // Hibernate sets the fields.
public class Product {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  public Long id;

  public String name;
  public int stock;
  @JsonIgnore public long lockToken;
}
