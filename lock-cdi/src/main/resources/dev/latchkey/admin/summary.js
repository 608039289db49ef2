// The summary cards at the top of the page. Clicking a card focuses the panel with its details.
"use strict";

function renderSummary() {
  setContent(getElement("cards"), createRedisCard(), createLockCards());
}

function createCard(poller, title, { value = NO_VALUE, note = null, statusClass = "", onclick }) {
  return createElement(
    `button.card.${statusClass}.${poller.isStale ? "stale" : ""}`,
    { type: "button", onclick },
    createElement("span.muted", {}, title, " ", poller.isStale && createBadge("warning", "stale")),
    createElement("b", {}, value),
    createSecondaryText(note),
  );
}

function createRedisCard() {
  const onclick = () => getElement("servers-title").focus();
  const { data, error } = healthPoller;
  if (!data || error) {
    return createCard(healthPoller, "Redis", { value: error ? "Unknown" : NO_VALUE, onclick });
  }
  const { status, topology, latencyMillis, servers } = data;
  const downCount = servers.filter((server) => server.status !== "UP").length;
  const [value, statusClass] =
    status !== "UP"
      ? ["Down", "error"]
      : downCount > 0
        ? ["Degraded", "warning"]
        : ["Up", "success"];
  const noteParts = [
    topology,
    isPresent(latencyMillis) && formatDuration(latencyMillis),
    downCount > 0 && `${downCount} of ${servers.length} down`,
  ];
  const note = noteParts.filter(Boolean).join(", ");
  return createCard(healthPoller, "Redis", { value, statusClass, note, onclick });
}

function createLockCards() {
  const { locks = [], isComplete, prefix } = locksPoller.data ?? {};
  const findTopLock = (column) =>
    locks.reduce((a, b) => (COLUMN_COMPARATORS[column](a, b) <= 0 ? a : b), locks[0]);
  const formatTotal = (count) => `${formatNumber(count)}${isComplete ? "" : "+"}`;
  const heldLockCount = locks.filter((lock) => lock.holderCount > 0).length;
  const waiterCount = locks.reduce((sum, lock) => sum + lock.waiterCount, 0);
  const unresponsiveHolders = locks
    .filter((lock) => lock.hasUnresponsiveHolder)
    .flatMap((lock) => lock.holders.filter(isUnresponsive));
  const unresponsiveNodes = [...new Set(unresponsiveHolders.map((holder) => holder.node))];
  const longestHeldLock = findTopLock("Held for");

  const createLockCard = (title, sortColumn, content) =>
    createCard(locksPoller, title, {
      ...(locksPoller.data && content),
      onclick() {
        getElement("search").value = "";
        setSortColumn(sortColumn);
        getElement("locks-title").focus();
      },
    });
  return [
    createLockCard("Locks held", "Key", {
      value: formatTotal(heldLockCount),
      note: prefix ? createClippedText(`${prefix}…`) : "on all nodes",
    }),
    createLockCard(
      isComplete === false ? "Longest of those loaded" : "Longest held",
      "Held for",
      longestHeldLock &&
        longestHeldLock.heldMillis >= 0 && {
          value: formatDuration(longestHeldLock.heldMillis),
          note: createClippedText(longestHeldLock.key),
        },
    ),
    createLockCard("Waiters", "Waiters", {
      value: formatTotal(waiterCount),
      statusClass: waiterCount > 0 ? "warning" : "",
      note: waiterCount > 0 && createClippedText(`most on ${findTopLock("Waiters").key}`),
    }),
    createLockCard("Not responding", "Held for", {
      value: formatTotal(unresponsiveHolders.length),
      statusClass: unresponsiveHolders.length > 0 ? "error" : "",
      note:
        unresponsiveHolders.length > 0
          ? createClippedText(unresponsiveNodes.join(", "))
          : "holders on unresponsive nodes",
    }),
  ];
}
