package dev.latchkey.internal.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reports the start and the end of one call's wait to the event listeners of its managers.
 *
 * @param reportedRequests one request for each distinct manager and key template of the call
 */
record WaitReporter(List<KeyRequest> reportedRequests, LockEventListener.Trace trace) {
  /** Reports the start. Returns null if a manager of the call has no listener. */
  static @Nullable WaitReporter reportStart(List<KeyRequest> keyRequests) {
    List<KeyRequest> reported =
        keyRequests.size() == 1 ? keyRequests : selectOnePerTemplate(keyRequests);
    for (int i = 0; i < reported.size(); i++) {
      if (!getDispatcher(reported.get(i)).hasListener()) {
        return null;
      }
    }
    for (int i = 0; i < reported.size(); i++) {
      getDispatcher(reported.get(i)).onWaitStarted(reported.get(i).options());
    }
    KeyRequest first = reported.getFirst();
    return new WaitReporter(
        reported, getDispatcher(first).startTrace(first.options(), keyRequests.size()));
  }

  /** Reports the end. {@code blockingRequest} is the key that a failure is attributed to. */
  void reportEnd(
      AcquireResult<List<HeldLock>> result, KeyRequest blockingRequest, long waitedNanos) {
    AcquireStatus status = AcquireStatus.GRANTED;
    switch (result) {
      case AcquireResult.Failed<List<HeldLock>> failed -> {
        status = failed.status();
        getDispatcher(blockingRequest).onRequestFailed(blockingRequest.options(), status);
      }
      case AcquireResult.Acquired<List<HeldLock>>(List<HeldLock> locks) ->
          locks.forEach(HeldLock::reportGranted);
    }
    for (int i = 0; i < reportedRequests.size(); i++) {
      getDispatcher(reportedRequests.get(i))
          .onWaitEnded(reportedRequests.get(i).options(), status, waitedNanos);
    }
    getDispatcher(reportedRequests.getFirst()).endTrace(trace, status);
  }

  private static List<KeyRequest> selectOnePerTemplate(List<KeyRequest> keyRequests) {
    List<KeyRequest> selected = new ArrayList<>(2);
    for (KeyRequest request : keyRequests) {
      if (!containsTemplate(selected, request)) {
        selected.add(request);
      }
    }
    return selected;
  }

  private static boolean containsTemplate(List<KeyRequest> selected, KeyRequest request) {
    for (KeyRequest other : selected) {
      if (other.engine().equals(request.engine())
          && other.options().template().equals(request.options().template())) {
        return true;
      }
    }
    return false;
  }

  private static LockEventDispatcher getDispatcher(KeyRequest request) {
    return request.engine().getEventDispatcher();
  }
}
