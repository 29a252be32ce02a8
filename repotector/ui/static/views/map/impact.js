// What one file touches: its blast radius, its tests and the decisions on it.

import { h } from "dom.js";
import { icon } from "icons.js";
import { age, badge, limited, loaded, notice, section, withCode } from "parts.js";
import { here, link } from "route.js";
import { copy, memo, panel } from "store.js";
import { excerpts, excerptsOf, findingsIn, offTheMap } from "views/map/excerpts.js";
import { fileRow, NO_FILE } from "views/map/lists.js";
import { count, showPath } from "words.js";

export function impactOf(file) {
  return copy ? fromCopy(file) : panel("impact", { path: file.path });
}

/** A copy holds the whole answer for some files. For the others, it holds who imports whom. */
const fromCopy = memo(({ row }) => {
  const all = panel("all");
  if (all.error) return all;
  const decisions = all.decisions[row].map((number) => all.records[number]);
  const traced = new Map(all.traced).get(row);
  if (traced) return { ...traced, decisions };
  return {
    dependents: all.unknown.includes(row) ? null : reach(all, row),
    decisions,
    incomplete: [],
  };
});

function reach({ first, onward }, start) {
  const rows = panel("files").files;
  const distances = new Map([[start, 0]]);
  for (const [row, distance] of distances) {
    for (const importer of (row === start && new Map(first).get(row)) || onward[row]) {
      if (!distances.has(importer)) distances.set(importer, distance + 1);
    }
  }
  return [...distances]
    .filter(([row]) => row !== start && row < rows.length)
    .map(([row, distance]) => ({ path: rows[row][0], distance }));
}

/** `place` is the address, which names the file and perhaps a line of it. */
export function impactPanel(place, tree, impact, colourNote) {
  const close = h(
    "a.plain",
    { href: here(NO_FILE), "aria-label": "Close", "data-back": true },
    icon("fail"),
  );
  const header = (name) =>
    h("header.row.spread", h("h3.title", showPath(name), place.line && `:${place.line}`), close);
  const file = tree.get(place.file);
  if (!file?.kind) {
    const cut = place.file.lastIndexOf("/") + 1;
    const folder = h("span.muted", showPath(place.file.slice(0, cut)));
    return [header(place.file.slice(cut)), folder, offTheMap(place), findingsIn(place.file)];
  }
  const about = [file.kind, file.lines > 0 && count(file.lines, "line"), colourNote];
  return [
    header(file.name),
    file.parent.path &&
      h(
        "a.path",
        { href: here({ at: file.parent.path }), title: "Zoom to this folder" },
        `${showPath(file.parent.path)}/`,
      ),
    h("div.row.wrap.muted", about.filter(Boolean).join(" · "), age(impact)),
    (place.line || place.branch) && excerpts(excerptsOf(place), place.line),
    findingsIn(file.path),
    loaded(impact, (data) => lists(file, data, tree)),
  ];
}

function lists(file, { purpose, dependents, tests, decisions, incomplete }, tree) {
  const untraced = `This copy does not hold them. Run \`repotector blast-radius ${showPath(file.path)}\`.`;
  const list = (title, items, row, none) =>
    section(
      title,
      items?.length,
      items?.length
        ? h("div.list", limited(`${title} ${file.path}`, items, 5, row))
        : h("p.muted", items ? none : withCode(untraced)),
    );
  const away = (distance) => (distance === 1 ? "direct" : `${distance} away`);
  const decision = ({ id, title, status, kind, isGeneral }) =>
    h(
      kind === "contract" ? "div.row" : "a.row",
      { href: kind !== "contract" && link({ view: "decisions", id }) },
      h("span.grow", title),
      isGeneral && h("span.muted.fixed", "everywhere"),
      kind === "contract" ? badge("", kind) : status !== "confirmed" && badge("accent", status),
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
    incomplete.length > 0 &&
      notice(
        "quiet",
        incomplete.map((reason) => h("p", withCode(reason))),
      ),
    list("Decisions", decisions, decision, "No record governs it."),
  ];
}
