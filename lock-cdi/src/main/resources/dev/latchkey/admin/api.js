// The client of the admin REST resource, which serves this page at /ui.
"use strict";

const API_BASE_URL = location.origin + location.pathname.replace(/\/ui(;[^/]*)?\/*$/, "");
const REQUEST_TIMEOUT_MILLIS = 10_000;

/** The admin token is kept out of web storage, which other pages of the application can read. */
const session = { token: null, manager: new URLSearchParams(location.search).get("manager") ?? "" };

/** A failed request. `message` is shown to the operator; `status` is 0 if there was no response. */
class RequestError extends Error {
  constructor(status, message, body) {
    super(message);
    this.status = status;
    this.body = body;
  }

  get needsCredentials() {
    return this.status === 401 || this.status === 403;
  }
}

async function sendRequest(method, path, parameters, signal) {
  const query = new URLSearchParams(
    Object.entries({ manager: session.manager, ...parameters }).filter(([, value]) => value),
  );
  let response, text;
  try {
    response = await fetch(`${API_BASE_URL}${path}?${query}`, {
      method,
      headers: session.token ? { Authorization: `Bearer ${session.token}` } : {},
      cache: "no-store",
      redirect: "manual",
      signal: AbortSignal.any(
        [AbortSignal.timeout(REQUEST_TIMEOUT_MILLIS), signal].filter(Boolean),
      ),
    });
    text = await response.text();
  } catch {
    throw new RequestError(0, "The application does not respond.");
  }
  // Form login and single sign-on redirect an unauthenticated request.
  if (response.type === "opaqueredirect") {
    throw new RequestError(401, "Sign in to the application.");
  }

  const isJson = response.headers.get("Content-Type")?.includes("json");
  const body = isJson && text ? JSON.parse(text) : null;
  if (!response.ok || (method === "GET" && !body)) {
    const message = body?.detail ?? body?.title ?? `Unexpected response (HTTP ${response.status}).`;
    throw new RequestError(response.status, message, body);
  }
  return body;
}
