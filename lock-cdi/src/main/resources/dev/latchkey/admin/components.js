// The UI components that the panels share.
"use strict";

/** Renders untrusted text, with invisible and bidirectional control characters escaped. */
function createUserText(text) {
  const parts = text.split(/((?! )[\p{C}\p{Z}])/u);
  return createElement(
    "bdi.user-text",
    { dir: "ltr" },
    parts.map((part, index) =>
      index % 2 ? createElement("span.escaped-character", {}, escapeCharacter(part)) : part || null,
    ),
  );
}

/** Renders untrusted text, clipped to two lines. */
const createClippedText = (text) => createElement("span.clipped", {}, createUserText(text));

const createSecondaryText = (...content) => createElement("span.secondary-text", {}, content);

const createBadge = (statusClass, text) => createElement(`span.badge.${statusClass}`, {}, text);

/** Renders `instant` in the browser's time zone, with the date unless it is today. */
function createTimestamp(instant) {
  const date = new Date(instant);
  const day =
    DATE_FORMAT.format(date) === DATE_FORMAT.format() ? "" : `${DATE_FORMAT.format(date)} `;
  return createElement(
    "time",
    { datetime: date.toISOString(), title: date.toISOString() },
    day,
    TIME_FORMAT.format(date),
  );
}

/** Renders the node and method of a holder or waiter. */
function createCallerLabel({ node, method }) {
  return [
    createClippedText(node || "unknown"),
    method ? createSecondaryText(createClippedText(method)) : null,
  ];
}

/** Renders the empty or loading state of a panel. */
function createPlaceholder(title, ...description) {
  return createElement(
    "p.placeholder",
    { "data-id": "placeholder" },
    createElement("b", {}, title),
    description,
  );
}

function createButton(label, onclick, attributes = {}) {
  return createElement("button", { type: "button", onclick, ...attributes }, label);
}

/** `data-label` repeats the column title for narrow screens, which hide the table header. */
function createCell(title, className, ...content) {
  return createElement(
    `td.${className}`,
    { "data-label": title },
    createElement("div", {}, content),
  );
}

/** Each of `columns` is `[title, className, renderCell]`, where `renderCell` takes an item. */
function createTable(columns, items, getItemId) {
  const createHeader = ([title, className]) =>
    title
      ? createElement(`th.${className}`, { scope: "col" }, title)
      : createElement(`td.${className}`, {});
  const createRow = (item) =>
    createElement(
      "tr",
      { "data-id": getItemId?.(item) },
      columns.map(([title, className, renderCell]) =>
        createCell(title, className, renderCell(item)),
      ),
    );
  return createElement(
    "table",
    {},
    createElement("thead", {}, createElement("tr", {}, columns.map(createHeader))),
    createElement("tbody", {}, items.map(createRow)),
  );
}

/** Sets the options of `select`, and hides it with its label if there are fewer than two. */
function setSelectOptions(select, values, selectedValue) {
  setContent(
    select,
    values.map((value) => createElement("option", { value, "data-id": `=${value}` }, value)),
  );
  if (select.value !== selectedValue) select.value = selectedValue;
  select.parentElement.hidden = values.length < 2;
}
