// The revoke dialog. It sends the fencing token that was displayed when it opened, so it cannot
// revoke the lock of a later holder.
"use strict";

let selectedGrant;

function openRevokeDialog(lock, holder) {
  selectedGrant = { key: lock.key, token: holder.token };
  const createEntry = (name, ...value) => [
    createElement("dt", {}, name),
    createElement("dd", {}, value),
  ];
  setContent(
    getElement("revoke-details"),
    createEntry("Key", createElement("p.full-key", {}, createUserText(lock.key))),
    createEntry("Holder", createHolderLabel(holder)),
    createEntry(
      "Held for",
      formatDuration(holder.ageMillis),
      holder.since && [", since ", createTimestamp(holder.since)],
    ),
    createEntry("Lease TTL", formatDuration(holder.expiresInMillis), createHolderStateHint(holder)),
    createEntry("Waiters", formatNumber(lock.waiterCount)),
  );
  setContent(getElement("revoke-error"));
  getElement("revoke-form").reset();
  getElement("confirm").disabled = false;
  updateRevokeForm();
  getElement("revoke").showModal();
}

function createHolderStateHint(holder) {
  if (holder.state === "kept") {
    return createSecondaryText("The holder has finished. Revoking allows a duplicate call to run.");
  }
  return (
    isUnresponsive(holder) &&
    createSecondaryText(
      "The holder's node may be down, paused or partitioned. Unless it recovers, the lease expires and the lock is released.",
    )
  );
}

function updateRevokeForm() {
  const isForced = getElement("force-release").checked;
  getElement("force-warning").hidden = !isForced;
  getElement("force-acknowledgement").required = isForced;
  getElement("force-acknowledgement").checked &&= isForced;
  setContent(getElement("confirm"), isForced ? "Force release" : "Revoke");
}

async function revokeGrant(grant, isForced) {
  getElement("confirm").disabled = true;
  const error = await sendRequest("DELETE", "/lock", { ...grant, now: isForced }).then(
    () => null,
    (requestError) => requestError,
  );
  // During the request, the dialog may have been closed, or reopened for another grant.
  const isDialogCurrent = getElement("revoke").open && selectedGrant === grant;
  if (isDialogCurrent && error && error.status !== 409) {
    setContent(getElement("revoke-error"), formatRevokeResult(error));
    getElement("confirm").disabled = false;
    getElement("cancel").focus();
    return;
  }
  if (isDialogCurrent) getElement("revoke").close();
  setContent(
    getElement("revoke-result"),
    createElement(
      "span",
      {},
      createTimestamp(Date.now()),
      " ",
      createUserText(grant.key),
      " ",
      formatRevokeResult(error, isForced),
      " ",
    ),
    createButton("Dismiss", dismissRevokeResult),
  );
  locksPoller.refreshData();
}

function formatRevokeResult(error, isForced) {
  if (!error) {
    return isForced
      ? "Force-released. The holder may still be running."
      : "Revoked. The lock is released when the holder's node confirms, or when the lease expires.";
  }
  if (error.status === 409) return "Not revoked: no current holder has that fencing token.";
  const isResultUnknown = !error.status || error.status >= 500;
  return `${isResultUnknown ? "The lock may or may not have been revoked." : "Not revoked."} ${error.message}`;
}

function dismissRevokeResult() {
  setContent(getElement("revoke-result"));
  getElement("locks-title").focus();
}

getElement("revoke-form").onsubmit = (event) => {
  event.preventDefault();
  revokeGrant(selectedGrant, getElement("force-release").checked);
};
getElement("revoke-form").onchange = updateRevokeForm;
getElement("cancel").onclick = () => getElement("revoke").close();
getElement("revoke").onclose = () => {
  // The browser restores the focus to the button that opened the dialog, unless it was removed.
  if (!getElement("dashboard").contains(document.activeElement)) getElement("locks-title").focus();
};
