// Formats values as strings.
"use strict";

const NO_VALUE = "–";
const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const DATE_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

function escapeCharacter(character) {
  const codePoint = character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  return { "\n": "\\n", "\r": "\\r", "\t": "\\t" }[character] ?? `U+${codePoint}`;
}

const formatNumber = (number) => number.toLocaleString("en");

const formatPlural = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Rounds to one decimal place below 10, and to an integer otherwise. */
const formatRounded = (number) => formatNumber(Number(number.toFixed(number < 10 ? 1 : 0)));

function formatDuration(millis) {
  if (!isPresent(millis)) return NO_VALUE;
  if (millis < 999.5) return `${formatRounded(millis)} ms`;
  const seconds = Math.round(millis / 1000);
  if (seconds < 60) return `${formatRounded(millis / 1000)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  const hours = Math.floor(minutes / 60);
  return hours < 48
    ? `${hours} h ${minutes % 60} min`
    : `${formatNumber(Math.floor(hours / 24))} days`;
}
