// The table rows of one lock: a summary row, and an expandable row with its holders and waiters.
"use strict";

const expandedKeys = new Set();

const isUnresponsive = (holder) => holder.responding === false;

const findOldest = (callers) =>
  callers.toSorted((a, b) => (b.ageMillis ?? 0) - (a.ageMillis ?? 0))[0];

/** Selects the holder for the summary row: an unresponsive one, else the oldest. */
const selectSummaryHolder = (lock) => lock.holders.find(isUnresponsive) ?? findOldest(lock.holders);

function createLockRows(lock) {
  const holder = selectSummaryHolder(lock);
  const oldestHolder = findOldest(lock.holders);
  const isExpanded = expandedKeys.has(lock.key);
  const toggleDetails = () => {
    if (!expandedKeys.delete(lock.key)) expandedKeys.add(lock.key);
    renderPage();
  };
  return createElement(
    `tbody.${lock.hasUnresponsiveHolder ? "unresponsive" : ""}`,
    { "data-id": `=${lock.key}` },
    createElement(
      "tr",
      {},
      createCell(
        "Key",
        "primary-column",
        createClippedText(lock.key),
        createSecondaryText(formatLockMode(lock)),
      ),
      createCell(
        "Holder",
        "wide",
        holder ? createHolderLabel(holder, lock.holderCount - 1) : createSecondaryText("none"),
      ),
      createCell("Held for", "number", oldestHolder ? createAgeLabel(oldestHolder) : NO_VALUE),
      createCell("Lease TTL", "number", formatDuration(holder?.expiresInMillis)),
      createCell("Waiters", "number", createWaiterSummary(lock)),
      createCell(
        null,
        "actions",
        lock.holderCount === 1 && holder && createRevokeButton(lock, holder),
        createButton("Details", toggleDetails, {
          "data-id": "details",
          "aria-expanded": String(isExpanded),
          "aria-label": `Details of ${lock.key}`,
        }),
      ),
    ),
    isExpanded &&
      createElement("tr.details", {}, createElement("td", { colspan: 6 }, createLockDetails(lock))),
  );
}

function formatLockMode({ mode, holderCount, permits }) {
  const labelsByMode = {
    semaphore: `semaphore, ${holderCount} of ${permits} permits held`,
    foreign: "foreign: another library's lock",
    none: "not held, has waiters",
  };
  return labelsByMode[mode] ?? mode;
}

function createHolderLabel(holder, otherHolderCount = 0) {
  const [node, method] = createCallerLabel(holder);
  return [
    createElement(
      "span.badge-row",
      {},
      node,
      isUnresponsive(holder) && createBadge("error", "not responding"),
      holder.state === "revoked" && createBadge("warning", "revoked"),
      holder.state === "kept" && createBadge("", "finished, kept by holdAtLeast"),
      otherHolderCount > 0 && createSecondaryText(`and ${formatPlural(otherHolderCount, "other")}`),
    ),
    method,
  ];
}

function createAgeLabel({ ageMillis, since }) {
  return [
    formatDuration(ageMillis),
    since && createSecondaryText("since ", createTimestamp(since)),
  ];
}

function createWaiterSummary({ waiterCount, waiters }) {
  if (waiterCount === 0) return NO_VALUE;
  const oldestWaiter = findOldest(waiters);
  return [
    createElement("b.warning", {}, formatNumber(waiterCount)),
    oldestWaiter && createSecondaryText(`for ${formatDuration(oldestWaiter.ageMillis)}`),
  ];
}

function createRevokeButton(lock, holder) {
  return (
    holder.token !== null &&
    createButton("Revoke…", () => openRevokeDialog(lock, holder), {
      class: "revoke-button",
      "data-id": "revoke",
      "aria-label": `Revoke ${lock.key} from ${holder.node}`,
    })
  );
}

function createLockDetails(lock) {
  const holderColumns = [
    ["Holder", "primary-column", createHolderLabel],
    ["Fencing token", "wide", ({ token }) => createElement("code", {}, token ?? NO_VALUE)],
    ["Held for", "number", createAgeLabel],
    ["Lease TTL", "number", (holder) => formatDuration(holder.expiresInMillis)],
    [null, "actions", (holder) => createRevokeButton(lock, holder)],
  ];
  const waiterColumns = [
    ["Waiter", "primary-column", createCallerLabel],
    ["Requested mode", "wide", ({ mode, fair }) => (fair ? `${mode}, fair` : mode)],
    ["Wait time", "number", createAgeLabel],
    ["Count", "number", (waiter) => formatNumber(waiter.count)],
    [null, "actions", () => null],
  ];
  const createTruncationNote = (totalCount, listedCount, noun) =>
    totalCount > listedCount &&
    createElement("p.muted", {}, `And ${formatPlural(totalCount - listedCount, `more ${noun}`)}.`);
  const listedWaiterCount = lock.waiters.reduce((sum, waiter) => sum + waiter.count, 0);
  return [
    createElement("p.full-key", {}, createUserText(lock.key)),
    lock.holders.length > 0 &&
      createTable(holderColumns, lock.holders, (holder) => holder.token && `=${holder.token}`),
    createTruncationNote(lock.holderCount, lock.holders.length, "holder"),
    lock.waiters.length > 0
      ? createTable(waiterColumns, lock.waiters)
      : createElement("p.muted", {}, "No waiters."),
    createTruncationNote(lock.waiterCount, listedWaiterCount, "waiter"),
  ];
}
