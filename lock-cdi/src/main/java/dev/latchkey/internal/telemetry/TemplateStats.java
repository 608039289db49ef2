package dev.latchkey.internal.telemetry;

/**
 * One key template's statistics on this node since startup. The admin resource serializes this
 * record, so its component names are JSON field names.
 *
 * @param grants the number of keys granted
 * @param busy the number of calls that timed out on a held key
 * @param unavailable the number of calls that the store could not serve
 * @param lost the number of keys that were lost or revoked
 * @param held the number of keys currently held
 * @param waiting the number of calls currently waiting
 * @param waitMillis one duration per call, whatever its outcome
 * @param holdMillis one duration per key, from the grant to the release or the loss
 */
public record TemplateStats(
    String template,
    long grants,
    long busy,
    long unavailable,
    long lost,
    long held,
    long waiting,
    DurationSummary waitMillis,
    DurationSummary holdMillis) {}
