package dev.latchkey.demo;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Instant;

/** One user's order of one voucher. */
@Entity
@SuppressWarnings("NullAway.Init") // Hibernate sets the fields.
public class VoucherOrder {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  public Long id;

  public long voucherId;
  public String userId;
  public Instant placedAt;
}
