// The lock table: loading, searching and sorting.
"use strict";

const PAGE_SIZE = 1_000;
const INITIAL_LOAD_LIMIT = 2_000;
const INITIAL_ROW_LIMIT = 25;

/** Computes the sort keys once per lock, since there may be 100,000 locks. */
const addSortKeys = (lock) => ({
  ...lock,
  heldMillis: findOldest(lock.holders)?.ageMillis ?? -1,
  hasUnresponsiveHolder: lock.holders.some(isUnresponsive),
});

/** The comparator of each sortable column. Keys sort ascending, and numbers descending. */
const COLUMN_COMPARATORS = {
  Key: (a, b) => (a.key < b.key ? -1 : 1),
  "Held for": (a, b) => b.heldMillis - a.heldMillis,
  Waiters: (a, b) => b.waiterCount - a.waiterCount,
};

const lockTableState = {
  sortColumn: "Held for",
  loadLimit: INITIAL_LOAD_LIMIT,
  rowLimit: INITIAL_ROW_LIMIT,
};

/** The server limits its scan time, so a short or empty page is not necessarily the last. */
const locksPoller = new Poller(async (signal) => {
  const locksByKey = new Map();
  const prefix = getElement("prefix").value;
  const isInitialLoad = !locksPoller.data || locksPoller.data.isScanning;
  for (let cursor = null; ;) {
    const page = await sendRequest("GET", "", { prefix, limit: PAGE_SIZE, cursor }, signal);
    page.locks.forEach((lock) => locksByKey.set(lock.key, addSortKeys(lock)));
    cursor = page.next;
    const data = { locks: [...locksByKey.values()], prefix, isComplete: cursor === null };
    if (data.isComplete || locksByKey.size >= lockTableState.loadLimit) return data;
    if (isInitialLoad) locksPoller.setPartialData({ ...data, isScanning: true });
  }
});

const stabilizeTableHeight = createHeightStabilizer(getElement("locks-body"), 30_000);

function renderLocks() {
  locksPoller.renderPanel("locks", (data) => {
    const { rowLimit } = lockTableState;
    const searchText = getElement("search").value.trim().toLowerCase();
    const matches = data.locks
      .sort(compareLocks)
      .filter((lock) => !searchText || matchesSearch(lock, searchText));
    return [
      !data.isComplete && createIncompleteNotice(data),
      matches.length > 0
        ? createLockTable(matches.slice(0, rowLimit))
        : createNoLocksPlaceholder(data),
      matches.length > rowLimit &&
        createElement(
          "p.panel-footer",
          { "data-id": "more" },
          `${formatNumber(rowLimit)} of ${formatNumber(matches.length)} shown. `,
          createButton("Show more", showMoreRows),
        ),
    ];
  });
  stabilizeTableHeight();
}

function matchesSearch({ key, holders, waiters }, searchText) {
  const matchesText = (text) => text?.toLowerCase().includes(searchText);
  return (
    matchesText(key) ||
    [...holders, ...waiters].some(({ node, method }) => matchesText(node) || matchesText(method))
  );
}

/** Locks with an unresponsive holder come first, whatever the sort column. */
function compareLocks(a, b) {
  return (
    b.hasUnresponsiveHolder - a.hasUnresponsiveHolder ||
    COLUMN_COMPARATORS[lockTableState.sortColumn](a, b) ||
    COLUMN_COMPARATORS.Key(a, b)
  );
}

function setSortColumn(columnTitle) {
  lockTableState.sortColumn = columnTitle;
  renderPage();
}

function showMoreRows() {
  lockTableState.rowLimit += 100;
  renderPage();
}

function reloadLocks(loadLimit) {
  lockTableState.loadLimit = loadLimit;
  locksPoller.clearData();
  locksPoller.refreshData();
  renderPage();
}

function createLockTable(locks) {
  const createHeader = (title, className) => {
    const direction = title === "Key" ? "ascending" : "descending";
    return createElement(
      `th.${className}`,
      { scope: "col", "aria-sort": title === lockTableState.sortColumn && direction },
      title in COLUMN_COMPARATORS ? createButton(title, () => setSortColumn(title)) : title,
    );
  };
  const headers = [
    createHeader("Key", "primary-column"),
    createHeader("Holder", "wide"),
    ["Held for", "Lease TTL", "Waiters"].map((title) => createHeader(title, "number")),
    createElement("td.actions", {}),
  ];
  return createElement(
    "table.sortable",
    { "data-id": "table" },
    createElement("thead", {}, createElement("tr", {}, headers)),
    locks.map(createLockRows),
  );
}

function createIncompleteNotice({ locks, isScanning }) {
  const nextLoadLimit = lockTableState.loadLimit * 10;
  return createElement(
    "p.notice.warning",
    { "data-id": "incomplete" },
    isScanning
      ? `Still scanning Redis: ${formatPlural(locks.length, "lock")} so far.`
      : [
          `Stopped loading after ${formatNumber(locks.length)} locks, in no particular order. `,
          "Search, sorting and the summary cover only those. Enter a key prefix, or ",
          createButton(`load up to ${formatNumber(nextLoadLimit)}`, () =>
            reloadLocks(nextLoadLimit),
          ),
        ],
  );
}

function createNoLocksPlaceholder({ locks, prefix, isScanning }) {
  if (isScanning) return null;
  if (locks.length > 0) {
    return createPlaceholder(
      "No match",
      `Searched the keys, nodes and methods of ${formatPlural(locks.length, "lock")}.`,
    );
  }
  return prefix
    ? createPlaceholder("No match", "No locked key starts with ", createUserText(prefix))
    : createPlaceholder(
        "No locks held",
        "Briefly held locks rarely appear here. The template statistics below include them.",
      );
}
