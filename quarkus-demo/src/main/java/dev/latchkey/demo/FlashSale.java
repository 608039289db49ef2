package dev.latchkey.demo;

import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Sells a voucher at most once per user, and never beyond its stock. */
@ApplicationScoped
public class FlashSale {
  private final EntityManager entityManager;
  private final VoucherService voucherService;

  FlashSale(EntityManager entityManager, VoucherService voucherService) {
    this.entityManager = entityManager;
    this.voucherService = voucherService;
  }

  /**
   * A concurrent request with the same {@code userId}, on any node, fails with {@code
   * LockBusyException} until this transaction has committed.
   */
  @Locked(key = "order:{userId}", waitFor = "0")
  @Transactional
  public VoucherOrder placeOrder(long voucherId, String userId) {
    return sellVoucher(voucherId, userId);
  }

  /** {@link #placeOrder} without the lock, to demonstrate the duplicate orders that it prevents. */
  @Transactional
  public VoucherOrder placeOrderUnlocked(long voucherId, String userId) {
    return sellVoucher(voucherId, userId);
  }

  private VoucherOrder sellVoucher(long voucherId, String userId) {
    Voucher voucher = voucherService.getVoucher(voucherId);
    Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
    if (now.isBefore(voucher.beginsAt)) {
      throw ProblemType.NOT_STARTED.createException("It begins at " + voucher.beginsAt + ".");
    }
    if (!now.isBefore(voucher.endsAt)) {
      throw ProblemType.ENDED.createException("It ended at " + voucher.endsAt + ".");
    }
    if (hasOrder(voucherId, userId)) {
      throw ProblemType.ALREADY_BOUGHT.createException("Each user can buy one.");
    }
    if (!tryDecrementStock(voucherId)) {
      throw ProblemType.SOLD_OUT.createException("None is left.");
    }
    VoucherOrder order = new VoucherOrder();
    order.voucherId = voucherId;
    order.userId = userId;
    order.placedAt = now;
    entityManager.persist(order);
    return order;
  }

  private boolean hasOrder(long voucherId, String userId) {
    return entityManager
            .createQuery(
                "select count(*) from VoucherOrder where voucherId = ?1 and userId = ?2",
                Long.class)
            .setParameter(1, voucherId)
            .setParameter(2, userId)
            .getSingleResult()
        > 0;
  }

  /**
   * All users share the stock, so the per-user lock cannot protect it. The conditional update does.
   */
  private boolean tryDecrementStock(long voucherId) {
    return entityManager
            .createQuery("update Voucher set stock = stock - 1 where id = ?1 and stock > 0")
            .setParameter(1, voucherId)
            .executeUpdate()
        == 1;
  }
}
