// Bounded contexts in rows, importers above what they import.

import { h } from "dom.js";
import { badge, empty, facts, finding, limited, notice, section, swatch } from "parts.js";
import { here, route } from "route.js";
import { curve, HEIGHT, WIDTH } from "views/map/arrows.js";
import { count } from "words.js";

const COLUMN = 176;
const ROW = 76;
const MARGIN = 24;
const EXAMPLE = `"boundedContexts": [
  {"name": "web", "paths": ["src/web/**"], "mayImport": ["core"]},
  {"name": "core", "paths": ["src/core/**"], "mayImport": []}
]`;

export function contexts(data) {
  if (!data.contexts.length) {
    const advice =
      "Name the parts of your code in `.repotector/intent.json`, with what each may import:";
    return empty("No bounded contexts", advice, EXAMPLE);
  }
  const chosen = data.contexts.find(({ name }) => name === route().context);
  const touches = (edge) => edge.from === chosen.name || edge.to === chosen.name;
  const edges = data.edges.filter(
    chosen ? touches : (edge) => !edge.implied || edge.violations.length,
  );
  const remark = !chosen && "Select a context to see all its imports";
  return h(
    "div.atlas",
    h(
      "div.card.ground",
      h("div.diagram", diagram(data.contexts, edges, chosen)),
      h(
        "div.legend",
        swatch("--faint", 1, "Imports"),
        swatch("--fail", 1, "Violation"),
        h("span.muted", remark),
      ),
    ),
    h(
      "aside.card.side",
      { "aria-label": "Details", tabindex: 0 },
      chosen && about(chosen, edges),
      violations(edges),
    ),
  );
}

function diagram(all, edges, chosen) {
  const rows = [...Map.groupBy(all, ({ layer }) => layer).values()];
  const width = Math.max(...rows.map((row) => row.length), 2) * COLUMN + 2 * MARGIN;
  const height = (rows.length - 1) * ROW + HEIGHT + 2 * MARGIN;
  const centres = new Map(
    rows.flatMap((row) =>
      row.map(({ name, layer }, index) => [
        name,
        {
          x: width / 2 + (index - (row.length - 1) / 2) * COLUMN,
          y: MARGIN + HEIGHT / 2 + layer * ROW,
        },
      ]),
    ),
  );
  const near = new Set(edges.flatMap((edge) => [edge.from, edge.to]));
  return h(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, "--width": `${width}px`, "--height": `${height}px` },
    h("defs", ["allowed", "violation"].map(arrowhead)),
    edges.map((edge) => arrow(edge, centres)),
    all.map((each) =>
      box(each, centres.get(each.name), each === chosen, chosen && !near.has(each.name)),
    ),
  );
}

function arrowhead(id) {
  const shape = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8 };
  return h(
    "marker",
    { id, ...shape, orient: "auto", markerUnits: "userSpaceOnUse" },
    h("path", { d: "M0 0 8 4 0 8z" }),
  );
}

function arrow(edge, centres) {
  const d = curve(centres.get(edge.from), centres.get(edge.to), [...centres.values()]);
  const kind = edge.violations.length ? "violation" : "allowed";
  const title = h("title", `${edge.from} imports ${edge.to} (${count(edge.imports, "import")})`);
  return h("path.edge", { class: kind, d, "marker-end": `url(#${kind})` }, title);
}

function box({ name, files }, { x, y }, isChosen, isFar) {
  const href = here({ context: isChosen ? null : name });
  return h(
    "a.context",
    {
      href,
      class: isFar && !isChosen && "far",
      "aria-current": isChosen,
      "data-back": isChosen,
    },
    h("title", name),
    h("rect", { x: x - WIDTH / 2, y: y - HEIGHT / 2, width: WIDTH, height: HEIGHT, rx: 8 }),
    h("text.name", { x, y: y - 2 }, name.length > 18 ? `${name.slice(0, 17)}…` : name),
    h("text.size", { x, y: y + 13 }, count(files, "file")),
  );
}

function about({ name, mayImport }, edges) {
  const names = (list) => (list.length ? list.join(", ") : "Nothing");
  return [
    h("h3.title", name),
    facts([
      ["May import", mayImport ? names(mayImport) : "Anything"],
      ["Imports", names(edges.filter((edge) => edge.from === name).map((edge) => edge.to))],
      ["Imported by", names(edges.filter((edge) => edge.to === name).map((edge) => edge.from))],
    ]),
  ];
}

function violations(edges) {
  const found = edges.flatMap((edge) => edge.violations).sort((a, b) => b.isNew - a.isNew);
  const row = (each) =>
    finding({ ...each, fix: "", gate: "" }, each.isNew ? badge("fail", "new") : badge("", "debt"));
  const content = found.length
    ? limited("violations", found, 20, row)
    : notice("pass", "The boundaries gate finds none.");
  return section("Violations", found.length, h("div.stack", content));
}
