// The panel of the most contended key templates.
"use strict";

const TOP_TEMPLATE_COUNT = 8;

/** Renders a sparkline of the property `metric` of `intervals`, with its last and peak values. */
function createChart(intervals, metric, className, formatValue) {
  if (intervals.length === 0) return createSecondaryText("measuring…");
  const peak = Math.max(...intervals.map((interval) => interval[metric] ?? 0));
  const startMillis = intervals[0].endMillis;
  const rangeMillis = intervals.at(-1).endMillis - startMillis;
  const computeX = ({ endMillis }) =>
    (rangeMillis ? (100 * (endMillis - startMillis)) / rangeMillis : 100).toFixed(1);
  const computeY = (interval) => (29 - (27 * (interval[metric] ?? 0)) / (peak || 1)).toFixed(1);
  const segments = intervals.map((interval) => `L${computeX(interval)} ${computeY(interval)}`);
  const linePath = `M0 ${computeY(intervals[0])}${segments.join("")}`;
  return createElement(
    `span.chart.${className}`,
    {},
    createElement(
      "svg",
      { viewBox: "0 0 100 30", preserveAspectRatio: "none", "aria-hidden": "true" },
      createElement("path.area", { d: `${linePath}V30H0Z` }),
      createElement("path.line", { d: linePath }),
    ),
    createElement(
      "span",
      {},
      formatValue(intervals.at(-1)[metric]),
      createSecondaryText(`peak ${formatValue(peak)}`),
    ),
  );
}

function createCounter(count, statusClass) {
  const text = count.toLocaleString("en", { notation: count < 10_000 ? "standard" : "compact" });
  return createElement(
    count > 0 ? `b.${statusClass}` : "span.muted",
    { title: formatNumber(count) },
    text,
  );
}

const createPercentiles = ({ count, p50, p99 }) =>
  count > 0 ? [formatDuration(p99), createSecondaryText(`p50 ${formatDuration(p50)}`)] : NO_VALUE;

const TEMPLATE_COLUMNS = [
  [
    "Template",
    "primary-column",
    ({ template, grants, held }) => [
      createClippedText(template),
      createSecondaryText(`${formatPlural(grants, "grant")}, ${formatNumber(held)} held now`),
    ],
  ],
  [
    "Grants per second",
    "graph",
    ({ intervals }) => createChart(intervals, "grantsPerSecond", "grant-rate", formatRounded),
  ],
  [
    "Mean wait",
    "graph",
    ({ intervals }) => createChart(intervals, "meanWaitMillis", "mean-wait", formatDuration),
  ],
  ["Waiters", "narrow", (stats) => createCounter(stats.waiting, "warning")],
  ["Wait p99", "number", (stats) => createPercentiles(stats.waitMillis)],
  ["Hold p99", "number", (stats) => createPercentiles(stats.holdMillis)],
  ["Busy", "narrow", (stats) => createCounter(stats.busy, "warning")],
  ["Lost", "narrow", (stats) => createCounter(stats.lost, "error")],
  ["Outage", "narrow", (stats) => createCounter(stats.unavailable, "error")],
];

function renderTemplates() {
  setSelectOptions(getElement("node"), [...samplesByNode.keys()].sort(), statisticsView.node);
  statisticsPoller.renderPanel("templates", () => {
    const { node, showsAllTemplates } = statisticsView;
    const samples = samplesByNode.get(node);
    const templates = rankTemplates(samples);
    const rows = showsAllTemplates ? templates : templates.slice(0, TOP_TEMPLATE_COUNT);
    return [
      templates.length > 0
        ? createTable(TEMPLATE_COLUMNS, rows, (stats) => `=${stats.template}`)
        : createPlaceholder(
            "No statistics yet",
            "This node has requested no lock since it started.",
          ),
      createElement(
        "p.panel-footer",
        { "data-id": "source" },
        createSourceNote(samples),
        templates.length > TOP_TEMPLATE_COUNT &&
          createButton(
            showsAllTemplates ? "Show fewer" : `Show all ${formatNumber(templates.length)}`,
            toggleAllTemplates,
          ),
      ),
    ];
  });
}

function toggleAllTemplates() {
  statisticsView.showsAllTemplates = !statisticsView.showsAllTemplates;
  renderPage();
}

function createSourceNote(samples) {
  const lastSample = samples.at(-1);
  const windowMillis = lastSample.uptimeMillis - samples[0].uptimeMillis;
  return createElement(
    "span",
    {},
    "Statistics of ",
    createUserText(statisticsView.node),
    createElement(
      "span",
      {},
      ` only, for the ${formatDuration(lastSample.uptimeMillis)} from its start to `,
    ),
    createTimestamp(lastSample.receivedAtMillis),
    windowMillis > 0
      ? `. Charts and ranking cover the last ${formatDuration(windowMillis)}. `
      : ". ",
  );
}

getElement("node").onchange = ({ target }) => {
  Object.assign(statisticsView, { node: target.value, isUserSelected: true });
  renderPage();
};
