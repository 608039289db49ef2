package dev.latchkey.demo;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import java.util.List;

/** Stores and queries vouchers and their orders. */
@ApplicationScoped
public class VoucherService {
  private final EntityManager entityManager;

  VoucherService(EntityManager entityManager) {
    this.entityManager = entityManager;
  }

  @Transactional
  public Voucher createVoucher(Voucher voucher) {
    entityManager.persist(voucher);
    return voucher;
  }

  public List<Voucher> listVouchers() {
    return entityManager.createQuery("from Voucher order by id", Voucher.class).getResultList();
  }

  public Voucher getVoucher(long id) {
    Voucher voucher = entityManager.find(Voucher.class, id);
    if (voucher == null) {
      throw ProblemType.NOT_FOUND.createException("There is no voucher " + id + ".");
    }
    return voucher;
  }

  public List<VoucherOrder> listOrders(long id) {
    return entityManager
        .createQuery("from VoucherOrder where voucherId = ?1 order by id", VoucherOrder.class)
        .setParameter(1, getVoucher(id).id)
        .getResultList();
  }
}
