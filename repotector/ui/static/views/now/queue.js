// The landing queue: what is being checked, what waits, and what landed. The page runs no check.

import { h } from "dom.js";
import { icon } from "icons.js";
import { badge, limited, when, withCode } from "parts.js";
import { withdrawButton } from "views/now/controls.js";
import { opening } from "views/now/page.js";
import { capitalized, showPath } from "words.js";

/** The tone and the words for an entry's state. */
export function queueWords({ state, place }) {
  const tone = { checking: "accent", approval: "accent", held: "unknown", refused: "fail" }[state];
  return [tone ?? "", state === "queued" ? `no. ${place}` : state];
}

export function queue(roster) {
  const { served, entries, checking, landings } = roster.queue;
  const serving = served ? "`land --watch` is serving it" : "No `land --watch` is serving it";
  return h(
    "div.card.rows.queue",
    h("p.row", h("span.dot", { class: served && "pass" }), h("span", withCode(serving))),
    checking && progress(checking),
    limited("queue", entries, 8, (entry) => waiting(entry, roster)),
    !entries.length && !checking && h("p.muted", withCode("It is empty. `submit` adds a branch.")),
    landings.map(landed),
  );
}

function progress({ branches, step, output }) {
  return h(
    "div.story",
    { key: "checking" },
    h("strong", `Checking ${branches.map(showPath).join(", ")}`),
    h("span.muted", capitalized(step)),
    output && outputBox("The check's output", output),
  );
}

/** It shows the end, where a check's newest lines are. */
export function outputBox(label, text) {
  const properties = { tabindex: 0, role: "log", "aria-label": label, "aria-live": "off" };
  return h("div.output", properties, h("pre", text));
}

function waiting(entry, roster) {
  const { branch } = entry;
  return h(
    "div.row",
    { key: `waits ${branch}` },
    badge(...queueWords(entry)),
    h("a.grow.clip", { ...opening({ branch }), title: branch }, showPath(branch)),
    withdrawButton(entry, roster, "Take out"),
  );
}

function landed({ summary, after, at }) {
  return h(
    "div.row.pass",
    { key: `landed ${after}` },
    h("span.row.verdict.fixed", icon("pass")),
    h("span.grow", `Landed ${summary}`),
    when(at),
  );
}
