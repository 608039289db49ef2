package dev.latchkey.it;

import dev.latchkey.LockContext;
import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockMode;
import dev.latchkey.LockRequest;
import dev.latchkey.LockResource;
import dev.latchkey.Locked;
import dev.latchkey.OnBusy;
import dev.latchkey.redis.RedisLockManager;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.Lock;

/**
 * The manual's Java examples. {@link DocumentationTest} checks that the pages match this source.
 */
class Examples {
  interface Ledger {
    void withdrawFunds(long accountId, long cents);

    void reserveSeat(String seat);

    long getPrice(String product);

    void updatePrices();

    byte[] renderInvoice(long invoiceId);

    void transferFunds(long from, long to, long cents);

    void checkOutProducts(List<Long> productIds);

    void submitPayment(String formId);

    void createReport();

    List<String> readFeed();

    void addEntry(String line);

    void sendPayout(long merchantId);

    long getBalance(long accountId);

    void purgeExpiredEntries(long token);

    CompletionStage<Void> sendMail();

    void migrateSchema();

    List<Long> getAccountIds();

    void shipOrder(long orderId);
  }

  static class Account {
    long cents;
  }

  @Inject Ledger ledger;
  @Inject LockContext context;

  @Locked(key = "account:{accountId}")
  @Transactional
  public void withdrawFunds(long accountId, long cents) {
    ledger.withdrawFunds(accountId, cents);
  }

  @Locked(key = "seat:{seat}", fair = true, waitFor = "1m")
  public void reserveSeat(String seat) {
    ledger.reserveSeat(seat);
  }

  @Locked(key = "prices", mode = LockMode.SHARED)
  public long getPrice(String product) {
    return ledger.getPrice(product);
  }

  @Locked(key = "prices")
  public void updatePrices() {
    ledger.updatePrices();
  }

  @Locked(key = "pdf-renderer", permits = 4)
  public byte[] renderInvoice(long invoiceId) {
    return ledger.renderInvoice(invoiceId);
  }

  @Locked(key = {"account:{from}", "account:{to}"})
  @Transactional
  public void transferFunds(long from, long to, long cents) {
    ledger.transferFunds(from, to, cents);
  }

  @Locked(key = "product:{productIds}")
  @Locked(key = "invoice-numbers", manager = "billing")
  public void checkOutProducts(List<Long> productIds) {
    ledger.checkOutProducts(productIds);
  }

  @Locked(key = "payment:{formId}", holdAtLeast = "10s")
  @Transactional
  public void submitPayment(String formId) {
    ledger.submitPayment(formId);
  }

  @Locked(key = "nightly-report", holdAtLeast = "5m", onBusy = OnBusy.SKIP)
  public void createNightlyReport() {
    ledger.createReport();
  }

  @Locked(key = "feed", lease = "30s", renew = false)
  public void importFeed() {
    for (String line : ledger.readFeed()) {
      context.current().ensureHeld();
      ledger.addEntry(line);
    }
  }

  @Locked(key = "payout:{merchantId}", manager = "billing")
  public void sendPayout(long merchantId) {
    ledger.sendPayout(merchantId);
  }

  @Inject LockManager locks;

  @Inject
  @LockResource("billing")
  LockManager billing;

  long readBalance(long accountId) {
    return locks.call(LockRequest.of("account:" + accountId), () -> ledger.getBalance(accountId));
  }

  void purgeIfUnlocked() {
    LockRequest request = LockRequest.of("purge").waitFor(Duration.ZERO);
    Optional<LockHandle> handle = billing.tryAcquire(request);
    if (handle.isPresent()) {
      try (LockHandle lock = handle.get()) {
        ledger.purgeExpiredEntries(lock.token());
      }
    }
  }

  CompletionStage<Void> sendMailAsync() {
    return locks
        .acquireAsync(LockRequest.of("mail"))
        .thenCompose(lock -> ledger.sendMail().whenComplete((result, failure) -> lock.close()));
  }

  @Inject Examples accounts;
  @Inject EntityManager entityManager;

  @Locked(key = "interest", holdAtLeast = "1h", onBusy = OnBusy.SKIP)
  public void payInterest() {
    for (long id : ledger.getAccountIds()) {
      context.current().ensureHeld();
      accounts.addInterest(id);
    }
  }

  @Locked(key = "account:{id}")
  @Transactional
  public void addInterest(long id) {
    int updatedRowCount =
        entityManager
            .createQuery("update Account set lockToken = ?1 where id = ?2 and lockToken <= ?1")
            .setParameter(1, context.current().token())
            .setParameter(2, id)
            .executeUpdate();
    if (updatedRowCount == 0) {
      throw new IllegalStateException("Account " + id + " is missing or has a newer lockToken.");
    }
    Account account = entityManager.find(Account.class, id);
    account.cents += account.cents / 100;
  }

  void shipWithJavaLock(long orderId) {
    Lock lock = locks.asLock("order:" + orderId);
    lock.lock();
    try {
      ledger.shipOrder(orderId);
    } finally {
      lock.unlock();
    }
  }

  void migrateWithoutContainer() {
    try (var locks = RedisLockManager.open(Map.of("lock.redis.address", "localhost:6379"))) {
      locks.run(LockRequest.of("migration"), () -> ledger.migrateSchema());
    }
  }
}
