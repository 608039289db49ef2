package dev.latchkey.internal.telemetry;

import dev.latchkey.internal.config.ManagerName;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** This node's statistics since startup, by manager and key template. Thread-safe. */
@ApplicationScoped
public class StatisticsRegistry {
  private final Map<String, MetricsRecorder> recordersByManager = new ConcurrentHashMap<>();

  /**
   * Returns the statistics of every template that has been used, sorted by template.
   *
   * @param managerName empty for the default manager. An unknown name yields an empty list.
   */
  public List<TemplateStats> getTemplateStats(String managerName) {
    MetricsRecorder recorder = recordersByManager.get(ManagerName.normalizeName(managerName));
    return recorder == null ? List.of() : recorder.getTemplateStats();
  }

  void registerRecorder(String managerName, MetricsRecorder recorder) {
    recordersByManager.put(ManagerName.normalizeName(managerName), recorder);
  }
}
