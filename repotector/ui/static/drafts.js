// What a person has typed and not yet sent. It lasts until it is sent or they discard it.

import { h } from "dom.js";
import { isCutOff } from "server.js";
import { recall, remember } from "storage.js";

const KEY = `drafts of ${document.body.dataset.repository}`;
let drafts = new Map(recall(KEY));
let isKept = true;

// Another tab wrote. Without this, our next write would drop its drafts.
addEventListener("storage", ({ key }) => {
  if (key === KEY && isKept) drafts = new Map(recall(KEY));
});

/** `{text}` and whatever else was kept with it, or undefined. */
export function draft(name) {
  return drafts.get(name);
}

/** The drafts whose names start with `prefix`, so that none is lost with the thing it was about. */
export function draftsOf(prefix) {
  return [...drafts].filter(([name]) => name.startsWith(prefix)).map(([, each]) => each);
}

export function keepDraft(name, changes) {
  drafts.set(name, { ...drafts.get(name), ...changes });
  isKept = remember(KEY, [...drafts]);
}

export function dropDraft(name) {
  drafts.delete(name);
  isKept = remember(KEY, drafts.size ? [...drafts] : null);
}

/** A `textarea` or an `input` whose text is the draft `name`. `more` is kept with the text. */
export function draftField(selector, name, properties, more = {}) {
  const oninput = ({ target }) => keepDraft(name, { ...more, text: target.value });
  return h(selector, { key: name, ...properties, value: draft(name)?.text ?? "", oninput });
}

/** A new server has a new address, and a page there cannot read what this one kept. */
export function isAnyAtRisk() {
  return [...drafts.values()].some(({ text }) => text) && (!isKept || isCutOff());
}
