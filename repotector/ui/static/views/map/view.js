import { h } from "dom.js";
import { focusWhenDrawn } from "keys.js";
import { age, empty, failure, heading, loaded, searchBox, swatch, switcher } from "parts.js";
import { here, link, route, selected } from "route.js";
import { memo, panel } from "store.js";
import { byChurn, byClaims, byDebt, byImpact } from "views/map/colours.js";
import { contexts } from "views/map/contexts.js";
import { impactOf, impactPanel } from "views/map/impact.js";
import { buildTree } from "views/map/layout.js";
import { contents, find, NO_FILE, placeOf, regressions, results } from "views/map/lists.js";
import { treemap } from "views/map/treemap.js";
import { showPath } from "words.js";

const COLOURINGS = new Map([
  ["claims", ["Claims", "claims", byClaims]],
  ["debt", ["Debt", "gates", byDebt]],
  ["churn", ["Churn", "churn", byChurn]],
]);
const PLAIN = { marks: new Map(), legend: [] };
const treeOf = memo(buildTree);

export function map() {
  const isDiagram = route().tab === "contexts";
  const tabs = switcher("Map", [
    ["Files", link({ view: "map" }), !isDiagram],
    ["Contexts", link({ view: "map", tab: "contexts" }), isDiagram],
  ]);
  const about = isDiagram
    ? "Which part of the code imports which."
    : "Every file, sized by its lines.";
  const data = panel(isDiagram ? "contexts" : "files");
  return [heading("Map", about, age(data), tabs), loaded(data, isDiagram ? contexts : files)];
}

function files({ files: rows }) {
  if (!rows.length)
    return empty("No files yet", "Whatever git does not ignore appears here, committed or not.");
  const tree = treeOf(rows);
  const place = route();
  const query = place.q?.trim();
  const folder = tree.get(place.at)?.children ? tree.get(place.at) : tree.get("");
  const file = tree.get(place.file)?.kind ? tree.get(place.file) : null;
  const by = COLOURINGS.has(place.by) ? place.by : usualColouring();
  const found = query && find(tree, query);
  const impact = file && impactOf(file);
  const chosen = colouring(by);
  const colours = found || (impact?.dependents ? byImpact(file.path, impact) : chosen);
  const name = panel("about")?.name ?? "Repository";

  const takeFirst = ({ key }) => {
    if (key !== "Enter" || !found?.nodes?.length) return;
    location.hash = placeOf(found.nodes[0].path, tree, found.line);
    focusWhenDrawn(".side");
  };
  const side = () => {
    if (found) return results(found, tree);
    if (place.file) return impactPanel(place, tree, impact, chosen.marks.get(place.file)?.note);
    return [
      by === "debt" && regressions(panel("gates"), folder, tree),
      contents(folder, folder.name || name, tree),
    ];
  };
  const choices = [...COLOURINGS].map(([key, [label]]) => [
    label,
    here({ by: key, ...NO_FILE }),
    key === by && !file,
  ]);
  return [
    h(
      "div.toolbar",
      crumbs(folder, name, !file),
      switcher("Colour by", choices),
      searchBox("Find a file, or paste path:line", takeFirst),
    ),
    h(
      "div.atlas",
      { class: (found || place.file) && "answered" },
      h("div.card.ground", treemap(folder, colours.marks, file), legend(colours, chosen.source)),
      h("aside.card.side", { "aria-label": "Details", tabindex: -1 }, side()),
    ),
  ];
}

function usualColouring() {
  const holders = panel("claims")?.holders;
  const by = selected("by", holders && (holders.length ? "claims" : "churn"));
  return COLOURINGS.has(by) ? by : "claims";
}

function colouring(by) {
  const [, source, colours] = COLOURINGS.get(by);
  const data = panel(source);
  if (!data) return { ...PLAIN, remark: "Reading…" };
  return data.error ? { ...PLAIN, failed: data } : { ...colours(data), source: data };
}

function crumbs(folder, name, isWayBack) {
  const trail = [];
  for (let node = folder; node; node = node.parent) {
    const properties = {
      "aria-current": node === folder,
      "data-back": isWayBack && node === folder.parent,
    };
    trail.unshift(
      h("a", { href: here({ at: node.path }), ...properties }, showPath(node.name) || name),
    );
  }
  return h("nav.crumbs", { "aria-label": "Zoom" }, trail);
}

function legend({ legend: entries, remark, failed }, source) {
  return failed
    ? failure(failed)
    : h(
        "div.legend",
        { tabindex: entries.length > 4 && 0 },
        entries.map((entry) => swatch(...entry)),
        h("span.muted", remark),
        age(source),
      );
}
