// Polls one route, and backs off on errors and slow responses to spare an overloaded system.
"use strict";

const POLL_INTERVAL_MILLIS = 2_000;
const MAX_RETRY_DELAY_MILLIS = 10_000;

/** The delay between polls is at least this multiple of the last poll's duration. */
const DELAY_TO_DURATION_RATIO = 4;

/** Runs one request at a time. After a failure, `data` keeps its last value and is stale. */
class Poller {
  data = null;
  error = null;
  #fetchData;
  #abortController = null;
  #timerId;
  #delayMillis = POLL_INTERVAL_MILLIS;
  #updatedAtMillis = 0;
  #freshUntilMillis = 0;

  /** `fetchData` takes an AbortSignal and returns a promise of the data. */
  constructor(fetchData) {
    this.#fetchData = fetchData;
  }

  get isStale() {
    return this.data !== null && (this.error !== null || Date.now() > this.#freshUntilMillis);
  }

  async refreshData() {
    this.stopPolling();
    const { signal } = (this.#abortController = new AbortController());
    const startMillis = performance.now();
    const result = await this.#fetchData(signal).then(
      (data) => ({ data, error: null }),
      (error) => ({ error }),
    );
    if (signal.aborted) return;
    Object.assign(this, result);
    if (this.error) {
      this.#delayMillis = Math.min(MAX_RETRY_DELAY_MILLIS, this.#delayMillis * 1.5);
    } else {
      const elapsedMillis = performance.now() - startMillis;
      this.#delayMillis = Math.max(POLL_INTERVAL_MILLIS, DELAY_TO_DURATION_RATIO * elapsedMillis);
      this.#recordUpdateTime();
    }
    if (isPollingEnabled()) this.#timerId = setTimeout(() => this.refreshData(), this.#delayMillis);
    renderPage();
  }

  /** Renders a partial result while `fetchData` is still running. */
  setPartialData(data) {
    this.data = data;
    this.#recordUpdateTime();
    renderPage();
  }

  stopPolling() {
    clearTimeout(this.#timerId);
    this.#abortController?.abort();
  }

  /** Call this when the request parameters change, which invalidates `data`. */
  clearData() {
    this.stopPolling();
    this.data = this.error = null;
  }

  /** Renders the loading, error and stale states of a panel, and `renderData(data)` if loaded. */
  renderPanel(panelId, renderData) {
    getElement(panelId).classList.toggle("stale", this.isStale);
    getElement(panelId).ariaBusy = String(!this.data && !this.error);
    setContent(getElement(`${panelId}-updated`), this.data && this.#createUpdateLabel());
    setContent(
      getElement(`${panelId}-body`),
      this.error && createElement("p.notice.error", { "data-id": "error" }, this.error.message),
      this.data ? renderData(this.data) : !this.error && createPlaceholder("Loading…"),
    );
  }

  #recordUpdateTime() {
    this.#updatedAtMillis = Date.now();
    this.#freshUntilMillis = this.#updatedAtMillis + 2 * this.#delayMillis + POLL_INTERVAL_MILLIS;
  }

  #createUpdateLabel() {
    const isSlow = !this.isStale && this.#delayMillis > 2 * POLL_INTERVAL_MILLIS;
    return [
      this.isStale && createBadge("warning", "stale"),
      createElement(
        "span",
        { "data-id": "time" },
        " as of ",
        createTimestamp(this.#updatedAtMillis),
      ),
      isSlow && `; slow response, next refresh in ${formatDuration(this.#delayMillis)}`,
    ];
  }
}
