package dev.latchkey.internal.telemetry;

import dev.latchkey.LockLostEvent;
import dev.latchkey.internal.engine.AcquireStatus;
import dev.latchkey.internal.engine.LockEventListener;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.util.MessageFormatter;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Records one manager's events by key template, and forwards its losses. Thread-safe. */
final class MetricsRecorder implements LockEventListener {
  /**
   * Limits cardinality. Annotations are finite, but {@code LockRequest.template} takes any text.
   */
  static final int MAX_REQUEST_TEMPLATES = 100;

  private static final String OVERFLOW_TEMPLATE = "(other)";
  private static final Logger LOG = System.getLogger(MetricsRecorder.class.getName());

  private final String managerName;
  private final TelemetryExporter exporter;
  private final Consumer<LockLostEvent> lossListener;
  private final Map<String, TemplateMetrics> metricsByTemplate = new ConcurrentHashMap<>();

  /**
   * The templates that count toward the limit. None is ever evicted, since a gauge's increment and
   * decrement must reach the same metrics.
   */
  private final Map<String, TemplateMetrics> metricsByRequestTemplate = new ConcurrentHashMap<>();

  private volatile boolean limitExceeded;

  MetricsRecorder(
      String managerName, TelemetryExporter exporter, Consumer<LockLostEvent> lossListener) {
    this.managerName = managerName;
    this.exporter = exporter;
    this.lossListener = lossListener;
  }

  /** Returns the statistics of every template that has been used, sorted by template. */
  List<TemplateStats> getTemplateStats() {
    return metricsByTemplate.values().stream()
        .map(TemplateMetrics::createSnapshot)
        .sorted(Comparator.comparing(TemplateStats::template))
        .toList();
  }

  @Override
  public void onWaitStarted(LockOptions options) {
    resolveMetrics(options).recordWaitStart();
  }

  @Override
  public void onWaitEnded(LockOptions options, AcquireStatus status, long waitedNanos) {
    resolveMetrics(options).recordWaitEnd(status, waitedNanos);
  }

  @Override
  public void onRequestFailed(LockOptions options, AcquireStatus status) {
    resolveMetrics(options).recordFailure(status);
  }

  @Override
  public void onLockGranted(LockOptions options) {
    resolveMetrics(options).recordGrant();
  }

  @Override
  public void onHoldEnded(LockOptions options, long heldNanos) {
    resolveMetrics(options).recordHoldEnd(heldNanos);
  }

  @Override
  public void onLockLost(LockOptions options, String key, long token, String reason) {
    try {
      resolveMetrics(options).recordLoss();
    } finally {
      lossListener.accept(
          new LockLostEvent(managerName, key, options.template(), options.origin(), token, reason));
    }
  }

  @Override
  public Trace startTrace(LockOptions options, int keyCount) {
    return resolveMetrics(options).startTrace(keyCount);
  }

  private TemplateMetrics resolveMetrics(LockOptions options) {
    String template = options.template();
    if (!options.origin().isEmpty() || template.equals(LockOptions.UNNAMED_TEMPLATE)) {
      return getOrCreateMetrics(template);
    }
    // Read before the map: once the flag is set, an absent template is never added.
    boolean wasLimitExceeded = limitExceeded;
    TemplateMetrics metrics = metricsByRequestTemplate.get(template);
    if (metrics != null) {
      return metrics;
    }
    return wasLimitExceeded
        ? getOrCreateMetrics(OVERFLOW_TEMPLATE)
        : registerRequestTemplate(template);
  }

  private TemplateMetrics getOrCreateMetrics(String template) {
    TemplateMetrics metrics = metricsByTemplate.get(template);
    return metrics != null
        ? metrics
        : metricsByTemplate.computeIfAbsent(
            template, unused -> new TemplateMetrics(managerName, template, exporter));
  }

  private synchronized TemplateMetrics registerRequestTemplate(String template) {
    if (metricsByRequestTemplate.containsKey(template)
        || metricsByRequestTemplate.size() < MAX_REQUEST_TEMPLATES) {
      return metricsByRequestTemplate.computeIfAbsent(template, this::getOrCreateMetrics);
    }
    if (!limitExceeded) {
      limitExceeded = true;
      LOG.log(
          Level.WARNING,
          "Lock requests have used more than "
              + MAX_REQUEST_TEMPLATES
              + " distinct templates, so further ones are counted as "
              + MessageFormatter.quote(OVERFLOW_TEMPLATE)
              + ". Pass LockRequest.template a constant such as \"order:{id}\", not the key.");
    }
    return getOrCreateMetrics(OVERFLOW_TEMPLATE);
  }
}
