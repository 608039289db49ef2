// Samples the statistics per key template. Each node reports cumulative counters since its start,
// so rates come from the differences between samples of the same node. Behind a load balancer,
// consecutive responses can come from different nodes.
"use strict";

const MAX_SAMPLES_PER_NODE = 90;
const NODE_EXPIRY_MILLIS = 300_000;

/** Unless the user selected a node, the view switches when that node has no sample for this long. */
const NODE_SWITCH_TIMEOUT_MILLIS = 20_000;

/** The recent samples of each node, oldest first. */
const samplesByNode = new Map();
const statisticsView = { node: null, isUserSelected: false, showsAllTemplates: false };

const statisticsPoller = new Poller(async (signal) => {
  const statistics = await sendRequest("GET", "/stats", {}, signal);
  recordSample(statistics);
  return statistics;
});

function recordSample({ node, uptimeMillis, templates }) {
  const nowMillis = Date.now();
  const previousSamples = samplesByNode.get(node) ?? [];
  const isSameProcess = previousSamples.at(-1)?.uptimeMillis < uptimeMillis;
  const sample = {
    receivedAtMillis: nowMillis,
    uptimeMillis,
    templates: new Map(templates.map((stats) => [stats.template, stats])),
  };
  const retainedSamples = isSameProcess ? previousSamples.slice(1 - MAX_SAMPLES_PER_NODE) : [];
  samplesByNode.set(node, [...retainedSamples, sample]);

  const getIdleMillis = (samples) => nowMillis - samples.at(-1).receivedAtMillis;
  for (const [nodeName, samples] of samplesByNode) {
    if (getIdleMillis(samples) > NODE_EXPIRY_MILLIS) samplesByNode.delete(nodeName);
  }
  const displayedSamples = samplesByNode.get(statisticsView.node);
  if (
    !displayedSamples ||
    (!statisticsView.isUserSelected && getIdleMillis(displayedSamples) > NODE_SWITCH_TIMEOUT_MILLIS)
  ) {
    Object.assign(statisticsView, { node, isUserSelected: false });
  }
}

/** Computes the metrics of `template` for each interval between consecutive `samples`. */
function computeIntervals(samples, template) {
  return samples.slice(1).map((sample, index) => {
    const previousSample = samples[index];
    const computeDelta = (getCounter) => {
      const [current, previous] = [sample, previousSample].map(({ templates }) =>
        templates.get(template),
      );
      return Math.max(
        0,
        (current ? getCounter(current) : 0) - (previous ? getCounter(previous) : 0),
      );
    };
    const totalWaitMillis = computeDelta((stats) => stats.waitMillis.total);
    const waitCount = computeDelta((stats) => stats.waitMillis.count);
    const grantCount = computeDelta((stats) => stats.grants);
    const busyCount = computeDelta((stats) => stats.busy);
    return {
      endMillis: sample.uptimeMillis,
      grantsPerSecond: (1000 * grantCount) / (sample.uptimeMillis - previousSample.uptimeMillis),
      meanWaitMillis: waitCount > 0 ? totalWaitMillis / waitCount : null,
      contentionScore: computeContentionScore(totalWaitMillis, busyCount),
    };
  });
}

/** Each of `blockedCount` busy failures or current waiters counts as 1000 ms of wait time. */
const computeContentionScore = (totalWaitMillis, blockedCount) =>
  totalWaitMillis + 1000 * blockedCount;

/** Sorts the templates by their contention within `samples`, then by that since the node started. */
function rankTemplates(samples) {
  return [...samples.at(-1).templates.values()]
    .map((stats) => {
      const intervals = computeIntervals(samples, stats.template);
      const recentScore = intervals.reduce(
        (sum, interval) => sum + interval.contentionScore,
        computeContentionScore(0, stats.waiting),
      );
      const lifetimeScore = computeContentionScore(stats.waitMillis.total, stats.busy);
      return { ...stats, intervals, recentScore, lifetimeScore };
    })
    .sort((a, b) => b.recentScore - a.recentScore || b.lifetimeScore - a.lifetimeScore);
}
