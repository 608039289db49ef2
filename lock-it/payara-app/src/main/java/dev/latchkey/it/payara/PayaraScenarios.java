package dev.latchkey.it.payara;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockLostException;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.it.AnnotatedRunner;
import dev.latchkey.it.CounterRepository;
import dev.latchkey.it.Scenarios;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.UserTransaction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** EJBs, passivation, JPA and timers on Payara. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class PayaraScenarios extends Scenarios {
  @Inject LockedEjb ejb;
  @Inject SessionScopedBean sessionScopedBean;
  @Inject SessionScopedEjb sessionScopedEjb;
  @Inject ManagedAsyncBean asyncBean;

  @Inject AnnotatedRunner runner;
  @Inject UnlockedEjbs.StatelessEjb stateless;
  @Inject UnlockedEjbs.SingletonEjb singleton;
  @Inject UnlockedEjbs.StatefulEjb stateful;
  @Inject BeanManagedEjb beanManagedEjb;
  @Inject TimerEjbs.MethodAnnotatedTimer timerOnMethod;
  @Inject TimerEjbs.ClassAnnotatedTimer timerOnClass;
  @Inject TimerEjbs.TimerProbe timerProbe;
  @Resource UserTransaction transaction;
  @PersistenceContext EntityManager entityManager;

  public void asynchronousMethodIsLockedWhileItRuns() {
    Runnable check = () -> assertThat(isFree("async")).isFalse();
    assertThat(ejb.runLockedAsync("async", check)).succeedsWithin(ofSeconds(10)).isEqualTo("done");
    assertThat(asyncBean.runLocked("async", check)).succeedsWithin(ofSeconds(10)).isEqualTo("done");
    otherNode.acquire(LockRequest.of("async")).close();
  }

  public void sessionScopedBeanIsLocked() {
    sessionScopedBean.runLockedInTransaction(() -> assertThat(isFree("session-scoped")).isFalse());
  }

  public void namedManagerSurvivesPassivation() throws IOException, ClassNotFoundException {
    for (LockManager injected :
        List.of(sessionScopedBean.getNamedManager(), sessionScopedEjb.getNamedManager())) {
      ByteArrayOutputStream serializedBytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(serializedBytes)) {
        out.writeObject(injected);
      }
      try (var input =
          new ObjectInputStream(new ByteArrayInputStream(serializedBytes.toByteArray()))) {
        ((LockManager) input.readObject())
            .run(
                LockRequest.of("deserialized"),
                () ->
                    assertThat(
                            locks.tryAcquire(LockRequest.of("deserialized").waitFor(Duration.ZERO)))
                        .isEmpty());
      }
    }
  }

  public void slowEjbCommitLosesNoUpdate() {
    counters.resetValue("ejb");
    runConcurrently(12, () -> ejb.runLocked("ejb", () -> counters.incrementSlowly("ejb")));
    assertThat(counters.readValue("ejb")).isEqualTo(12);
  }

  public void lossRollsBackEjbTransaction() {
    counters.resetValue("ejb-lost");
    assertThatThrownBy(
            () -> ejb.runWithShortLease("ejb-lost", () -> incrementAndAwaitLoss("ejb-lost")))
        .hasRootCauseInstanceOf(LockLostException.class);
    assertThat(counters.readValue("ejb-lost")).isZero();
  }

  public void lossRollsBackTransactionBegunByEjbOrResource() {
    counters.resetValue("called");
    Runnable work = () -> incrementAndAwaitLoss("called");
    List<Consumer<Runnable>> transactionRunners =
        List.of(
            stateless::runInTransaction,
            singleton::runInTransaction,
            stateful::runInTransaction,
            beanManagedEjb::runInTransaction,
            task -> CounterRepository.runInUserTransaction(transaction, task));
    for (Consumer<Runnable> transactionRunner : transactionRunners) {
      assertThatThrownBy(
              () -> runner.runWithShortLease("called", () -> transactionRunner.accept(work)))
          .isInstanceOf(LockLostException.class);
      assertThat(counters.readValue("called"))
          .as("transactionRunners[%d]", transactionRunners.indexOf(transactionRunner))
          .isZero();
    }
    assertThatThrownBy(() -> beanManagedEjb.runWithShortLease("called", work))
        .hasRootCauseInstanceOf(LockLostException.class);
    assertThat(counters.readValue("called")).isZero();
  }

  public void lossDuringFlushRollsBack() {
    counters.resetValue("table");
    CounterEntity committedEntity = new CounterEntity();
    committedEntity.name = "flushed-held";
    CounterEntity rolledBackEntity = new CounterEntity();
    rolledBackEntity.name = "flushed-lost";
    rolledBackEntity.afterInsert = this::awaitLoss;

    runner.runLockedInTransaction("flushed", () -> entityManager.persist(committedEntity));
    assertThatThrownBy(
            () ->
                runner.runWithShortLeaseInTransaction(
                    "flushed", () -> entityManager.persist(rolledBackEntity)))
        .isInstanceOf(LockLostException.class);

    assertThat(counters.readValue(committedEntity.name)).isEqualTo(1);
    assertThat(counters.readValue(rolledBackEntity.name)).isZero();
  }

  public void timerIsLockedUntilTransactionCompletes() {
    for (Runnable timerStarter :
        List.<Runnable>of(timerOnMethod::startTimer, timerOnClass::startTimer)) {
      CompletableFuture<List<String>> keysLockedAtCommit = new CompletableFuture<>();
      timerProbe.setCallback(
          () ->
              counters.registerSynchronization(
                  () -> keysLockedAtCommit.complete(filterLockedKeys("timer")), () -> {}));
      timerStarter.run();
      assertThat(keysLockedAtCommit).succeedsWithin(ofSeconds(10)).isEqualTo(List.of("timer"));
      otherNode.acquire(LockRequest.of("timer")).close();
    }
  }

  public void scheduledMethodIsLocked() {
    assertThat(timerProbe.getScheduledToken())
        .succeedsWithin(ofSeconds(10))
        .matches(token -> token > 0);
  }
}
