// Starts the page, and handles sign-in and the page-wide controls.
"use strict";

const POLLERS = [healthPoller, locksPoller, statisticsPoller];
const PREFIX_DEBOUNCE_MILLIS = 300;

let isPaused = false;
let prefixDebounceTimerId;

const isPollingEnabled = () => !isPaused && !document.hidden;

function renderPage() {
  if (POLLERS.some((poller) => poller.error?.needsCredentials)) {
    promptForToken(session.token && "The admin token was rejected.");
  } else if (getElement("sign-in").hidden) {
    renderPollingStatus();
    renderSummary();
    renderLocks();
    renderTemplates();
    renderHealth();
  }
}

function renderPollingStatus() {
  const [statusClass, label] = isPaused
    ? ["warning", "Paused"]
    : POLLERS.some((poller) => poller.error || poller.isStale)
      ? ["error", "Not up to date"]
      : POLLERS.every((poller) => poller.data)
        ? ["success", "Live"]
        : ["", "Loading"];
  setContent(getElement("polling-status"), createBadge(statusClass, label));
  setContent(getElement("pause"), isPaused ? "Resume" : "Pause");
  document.title = healthPoller.data?.status === "DOWN" ? "Redis is down · Latchkey" : "Latchkey";
}

function setSignInVisible(isVisible) {
  getElement("sign-in").hidden = !isVisible;
  getElement("dashboard").hidden = getElement("controls").hidden = isVisible;
  getElement("clear-token").hidden = !session.token;
}

function clearAllData() {
  POLLERS.forEach((poller) => poller.clearData());
  samplesByNode.clear();
  expandedKeys.clear();
  setContent(getElement("revoke-result"));
}

function promptForToken(errorMessage) {
  session.token = null;
  clearAllData();
  renderPage();
  getElement("revoke").close();
  setSignInVisible(true);
  setContent(getElement("sign-in-error"), errorMessage);
  getElement("token").focus();
}

function refreshAllData() {
  POLLERS.forEach((poller) => poller.refreshData());
  renderPage();
}

function updatePollingState() {
  if (isPollingEnabled() && getElement("sign-in").hidden) {
    refreshAllData();
  } else {
    POLLERS.forEach((poller) => poller.stopPolling());
    renderPage();
  }
}

/** Stores the manager and key prefix in the URL, so that the view can be reloaded or shared. */
function updateUrlQuery() {
  const parameters = { manager: session.manager, prefix: getElement("prefix").value };
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  history.replaceState(null, "", query.size > 0 ? `?${query}` : location.pathname);
}

getElement("sign-in").onsubmit = (event) => {
  event.preventDefault();
  session.token = getElement("token").value.trim();
  getElement("token").value = "";
  setSignInVisible(false);
  refreshAllData();
  getElement("locks-title").focus({ preventScroll: true });
};
getElement("clear-token").onclick = () => promptForToken(null);
getElement("refresh").onclick = refreshAllData;
getElement("pause").onclick = () => {
  isPaused = !isPaused;
  updatePollingState();
};
getElement("manager").onchange = ({ target }) => {
  session.manager = target.value;
  updateUrlQuery();
  clearAllData();
  refreshAllData();
};
getElement("search").oninput = renderPage;
getElement("prefix").oninput = () => {
  clearTimeout(prefixDebounceTimerId);
  prefixDebounceTimerId = setTimeout(() => {
    updateUrlQuery();
    reloadLocks(INITIAL_LOAD_LIMIT);
  }, PREFIX_DEBOUNCE_MILLIS);
};
document.onkeydown = (event) => {
  if (event.key === "/" && !event.target.closest("input, dialog")) {
    event.preventDefault();
    getElement("search").focus();
  }
};
document.onvisibilitychange = updatePollingState;

// Poller.isStale depends on the time, so the page re-renders even when no response arrives.
setInterval(() => document.hidden || renderPage(), POLL_INTERVAL_MILLIS);

getElement("prefix").value = new URLSearchParams(location.search).get("prefix") ?? "";
setSignInVisible(false);
refreshAllData();
