// What one file touches: its blast radius, its tests and the decisions on it.

import { h } from "dom.js";
import { icon } from "icons.js";
import { badge, limited, loaded, notice, section, withCode } from "parts.js";
import { here, link } from "route.js";
import { copy, memo, panel } from "store.js";
import { fileRow } from "views/map/lists.js";
import { count, showPath } from "words.js";

export function impactOf(file) {
  return copy ? fromCopy(file) : panel("impact", { path: file.path });
}

/** A copy holds each file's importers, since an answer for every file would be too large. */
const fromCopy = memo((file) => {
  const all = panel("all");
  const rows = panel("files").files;
  if (all.error) return all;
  const distances = new Map([[file.row, 0]]);
  for (const [row, distance] of distances) {
    for (const importer of all.importers[row]) {
      if (!distances.has(importer)) distances.set(importer, distance + 1);
    }
  }
  distances.delete(file.row);
  const reached = [...distances].map(([row, distance]) => {
    const [path, kind] = rows[row];
    return { path, kind, distance };
  });
  return {
    dependents: reached,
    tests: reached
      .filter(({ kind }) => kind === "test")
      .map(({ path }) => ({ path, why: "imports it" })),
    decisions: all.decisions[file.row],
    incomplete: ["a copy follows imports alone; `repotector blast-radius` also follows names"],
  };
});

export function impactPanel(file, impact, tree, colourNote) {
  const close = h(
    "a.plain",
    { href: here({ file: null }), "aria-label": "Close", "data-back": true },
    icon("fail"),
  );
  const about = [file.kind, file.lines > 0 && count(file.lines, "line"), colourNote];
  return [
    h("header.row.spread", h("h3.title", showPath(file.name)), close),
    file.parent.path &&
      h(
        "a.path",
        { href: here({ at: file.parent.path }), title: "Zoom to this folder" },
        `${showPath(file.parent.path)}/`,
      ),
    h("p.muted", about.filter(Boolean).join(" · ")),
    loaded(impact, (data) => lists(file, data, tree)),
  ];
}

function lists(file, { purpose, dependents, tests, decisions, incomplete }, tree) {
  const list = (title, items, row, none) =>
    section(
      title,
      items.length,
      items.length
        ? h("div.list", limited(`${title} ${file.path}`, items, 5, row))
        : h("p.muted", none),
    );
  const away = (distance) => (distance === 1 ? "direct" : `${distance} away`);
  const decision = ({ id, title, status }) =>
    h(
      "a.row",
      { href: link({ view: "decisions", id }) },
      h("span.grow", title),
      status !== "confirmed" && badge("accent", status),
    );
  return [
    purpose && h("p", purpose),
    list(
      "Blast radius",
      dependents,
      ({ path, distance }) => fileRow(path, away(distance), tree),
      incomplete.length ? "No importer was found." : "Nothing imports it.",
    ),
    list("Tests", tests, ({ path }) => fileRow(path, "", tree), "No test was found to reach it."),
    list("Decisions", decisions, decision, "No record names it."),
    incomplete.length > 0 &&
      notice(
        "quiet",
        incomplete.map((reason) => h("p", withCode(reason))),
      ),
  ];
}
