// The Redis health panel, from the view of the node that responds.
"use strict";

const healthPoller = new Poller((signal) =>
  sendRequest("GET", "/health", {}, signal).catch((error) => {
    // A 503 response with status DOWN is a valid health report.
    if (error.body?.status === "DOWN") return error.body;
    throw error;
  }),
);

const SERVER_COLUMNS = [
  [
    "Server",
    "primary-column",
    (server) => [
      createClippedText(server.address),
      server.reason && createSecondaryText(server.reason),
    ],
  ],
  [
    "Status",
    "narrow",
    ({ status }) => (status === "UP" ? createBadge("success", "up") : createBadge("error", "down")),
  ],
  ["Latency", "number", (server) => formatDuration(server.latencyMillis)],
  ["Replicas", "number", (server) => server.replicas ?? NO_VALUE],
  ["Required acks", "number", (server) => server.acknowledgements],
  ["Connections", "number", ({ pool }) => `${pool.open} of ${pool.max}`],
  ["Disabled checks", "notes", (server) => server.checksOff.join("; ") || "none"],
];

function renderHealth() {
  healthPoller.renderPanel("servers", ({ servers, node, topology }) =>
    topology === "memory"
      ? createPlaceholder("No Redis", "This manager uses the in-memory store of one JVM.")
      : [
          createTable(SERVER_COLUMNS, servers),
          createElement("p.panel-footer", {}, "Reported by ", createUserText(node), "."),
        ],
  );
  const report = healthPoller.data;
  if (report) {
    setSelectOptions(getElement("manager"), report.managers, session.manager || report.manager);
  }
  setContent(getElement("outage"), createOutageMessage());
}

function createOutageMessage() {
  const { data, error } = healthPoller;
  if (error) return [createElement("b", {}, "The health check failed. "), error.message];
  return (
    data?.status === "DOWN" && [createElement("b", {}, "Locks are unavailable. "), data.reason]
  );
}
