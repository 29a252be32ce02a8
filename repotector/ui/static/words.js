// Numbers, times and paths, as people read them.

import { copy } from "store.js";

const UNITS = [
  ["d", 86400],
  ["h", 3600],
  ["min", 60],
];

export const number = (value) => value.toLocaleString("en");

export function count(value, noun, plural = `${noun}s`) {
  return `${number(value)} ${value === 1 ? noun : plural}`;
}

export function moment(iso) {
  return new Date(iso).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}

/** A copy is read later, so it gives the time itself. */
export function ago(iso) {
  if (copy) return moment(iso);
  const seconds = (Date.now() - new Date(iso)) / 1000;
  return seconds >= 60 ? `${duration(seconds)} ago` : "just now";
}

export function duration(seconds) {
  const [unit, length] = UNITS.find(([, each]) => seconds >= each) ?? ["s", 1];
  return `${Math.floor(seconds / length)} ${unit}`;
}

/** A name cannot hide part of itself, or turn the text around it. */
export function showPath(path) {
  return path.replace(
    /[\p{Cc}\p{Cf}\p{Cs}]/gu,
    (mark) => `\\u{${mark.codePointAt(0).toString(16)}}`,
  );
}

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function sentence(text) {
  return capitalized(text) + (/[.?!]$/.test(text) ? "" : ".");
}

export function hasEveryWord(text, query) {
  const lower = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
