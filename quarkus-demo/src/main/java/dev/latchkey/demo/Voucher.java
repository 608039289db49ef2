package dev.latchkey.demo;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;

/** A voucher with limited stock, on sale from {@code beginsAt} until {@code endsAt}. */
@Entity
@SuppressWarnings("NullAway.Init") // Hibernate sets the fields.
public class Voucher {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  public Long id;

  public int stock;
  public Instant beginsAt;
  public Instant endsAt;
}
