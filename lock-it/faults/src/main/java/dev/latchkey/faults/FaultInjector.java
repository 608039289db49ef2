package dev.latchkey.faults;

import dev.latchkey.faults.FaultSchedule.Step;
import dev.latchkey.faults.Worker.Command;
import dev.latchkey.fixtures.FaultyProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Executes the steps of a fault schedule. At a flush or a clock jump, at least one older node keeps
 * running, because the recovery protocol requires that if a new node joins.
 */
final class FaultInjector {
  private interface Action {
    void run() throws IOException, InterruptedException;
  }

  private static final List<Integer> ALL_WORKERS =
      IntStream.range(0, Worker.WORKER_COUNT).boxed().toList();

  private final ServerFaultInjector serverFaults;
  private final WorkerPool workerPool;
  private final OutageLog outageLog;
  private final Duration restartGrace;

  FaultInjector(
      ServerFaultInjector serverFaults,
      WorkerPool workerPool,
      OutageLog outageLog,
      Duration restartGrace) {
    this.serverFaults = serverFaults;
    this.workerPool = workerPool;
    this.outageLog = outageLog;
    this.restartGrace = restartGrace;
  }

  /** Blocks until the fault has ended, or until a failover has promoted a replica. */
  void injectFault(Step step) throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    List<Integer> pausedWorkers =
        step.pauseAnotherWorker()
            ? List.of((step.workerIndex() + 1) % Worker.WORKER_COUNT)
            : List.of();
    runWithWorkersPaused(pausedWorkers, () -> dispatchFault(step));
    List<Integer> affectedWorkers = new ArrayList<>(pausedWorkers);
    affectedWorkers.addAll(getAffectedWorkers(step));
    affectedWorkers.forEach(
        workerIndex -> outageLog.addOutage(workerIndex, startNanos, System.nanoTime()));
  }

  /** Returns the workers that the fault stops or disconnects. A data loss alone affects none. */
  private List<Integer> getAffectedWorkers(Step step) {
    return switch (step.fault()) {
      case KILL_WORKER, PAUSE_WORKER, JOIN_AT_LOSS, LEAVE_AT_LOSS, KILL_AT_LOSS ->
          List.of(step.workerIndex());
      case CUT_LINK, DELAY_LINK, HALF_CLOSE_LINK, DROP_REPLIES ->
          workerPool.hasSharedProxies() ? ALL_WORKERS : List.of(step.workerIndex());
      case FREEZE_SERVER, JOIN_ALONE_AT_RESTART -> ALL_WORKERS;
      case PARTITION_PRIMARY -> List.of(WorkerPool.MINORITY_WORKER_INDEX);
      default -> List.of();
    };
  }

  private void dispatchFault(Step step) throws IOException, InterruptedException {
    int workerIndex = step.workerIndex();
    switch (step.fault()) {
      case KILL_WORKER -> {
        workerPool.killWorker(workerIndex);
        workerPool.startWorker(workerIndex);
      }
      case PAUSE_WORKER ->
          runWithWorkersPaused(List.of(workerIndex), () -> Thread.sleep(step.duration()));
      case CUT_LINK -> applyLinkFault(step, FaultyProxy::partition);
      case DELAY_LINK ->
          applyLinkFault(
              step, proxy -> selectDirection(proxy, step).setDelay(step.duration().dividedBy(5)));
      case HALF_CLOSE_LINK ->
          applyLinkFault(step, proxy -> selectDirection(proxy, step).halfClose());
      case DROP_REPLIES -> applyLinkFault(step, proxy -> proxy.replies.dropConnections());
      case REPEATED_LOSS -> {
        serverFaults.injectFault(step.losses().getFirst(), step);
        for (FaultType loss : step.losses().subList(1, step.losses().size())) {
          Thread.sleep(step.interval());
          serverFaults.injectFault(loss, step);
        }
      }
      case JOIN_AT_LOSS -> {
        closeNode(workerIndex);
        runAroundLoss(step, () -> workerPool.sendCommand(workerIndex, Command.JOIN));
      }
      case LEAVE_AT_LOSS -> {
        runAroundLoss(step, () -> workerPool.sendCommand(workerIndex, Command.LEAVE));
        Thread.sleep(step.interval());
        workerPool.sendCommand(workerIndex, Command.JOIN);
      }
      case KILL_AT_LOSS -> {
        runAroundLoss(step, () -> workerPool.killWorker(workerIndex));
        workerPool.startWorker(workerIndex);
      }
      case JOIN_ALONE_AT_RESTART -> joinAloneAtRestart(step);
      default -> serverFaults.injectFault(step.fault(), step);
    }
    workerPool.awaitCommands(workerIndex);
  }

  /** Runs {@code nodeEvent} one interval before or after the data loss of {@code step}. */
  private void runAroundLoss(Step step, Action nodeEvent) throws IOException, InterruptedException {
    Action loss = () -> serverFaults.injectFault(step.losses().getFirst(), step);
    (step.useFirstAlternative() ? nodeEvent : loss).run();
    Thread.sleep(step.interval());
    (step.useFirstAlternative() ? loss : nodeEvent).run();
  }

  private void joinAloneAtRestart(Step step) throws IOException, InterruptedException {
    closeNode(step.workerIndex());
    Action restartAndJoin =
        () -> {
          serverFaults.injectFault(FaultType.RESTART_EMPTY, step);
          workerPool.sendCommand(step.workerIndex(), Command.JOIN);
          // Longer than the minimum recovery, but the older nodes return within the restart grace:
          // after a backward clock jump, only they know the highest fencing token.
          Thread.sleep(restartGrace.multipliedBy(6).dividedBy(10));
        };
    List<Integer> olderWorkers =
        ALL_WORKERS.stream().filter(workerIndex -> workerIndex != step.workerIndex()).toList();
    if (workerPool.hasSharedProxies()) {
      runWithWorkersPaused(olderWorkers, restartAndJoin);
    } else {
      runWithProxyFault(
          olderWorkers.stream()
              .flatMap(workerIndex -> getProxies(workerIndex, step).stream())
              .toList(),
          FaultyProxy::partition,
          restartAndJoin);
    }
  }

  private void closeNode(int workerIndex) throws IOException {
    workerPool.sendCommand(workerIndex, Command.LEAVE);
    workerPool.awaitCommands(workerIndex);
  }

  private void runWithWorkersPaused(List<Integer> workerIndexes, Action action)
      throws IOException, InterruptedException {
    workerIndexes.forEach(workerIndex -> workerPool.signalWorker(workerIndex, "STOP"));
    action.run();
    workerIndexes.forEach(workerIndex -> workerPool.signalWorker(workerIndex, "CONT"));
  }

  private void applyLinkFault(Step step, Consumer<FaultyProxy> fault)
      throws IOException, InterruptedException {
    runWithProxyFault(
        getProxies(step.workerIndex(), step), fault, () -> Thread.sleep(step.duration()));
  }

  private List<FaultyProxy> getProxies(int workerIndex, Step step) {
    return workerPool.getProxies(workerIndex, serverFaults.findTarget(step));
  }

  private static void runWithProxyFault(
      List<FaultyProxy> proxies, Consumer<FaultyProxy> fault, Action action)
      throws IOException, InterruptedException {
    proxies.forEach(fault);
    action.run();
    proxies.forEach(FaultyProxy::restore);
  }

  private static FaultyProxy.Direction selectDirection(FaultyProxy proxy, Step step) {
    return step.useFirstAlternative() ? proxy.requests : proxy.replies;
  }
}
