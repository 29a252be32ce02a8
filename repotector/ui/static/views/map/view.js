import { h } from "dom.js";
import { empty, failure, heading, loaded, notice, searchBox, swatch, switcher } from "parts.js";
import { here, link, route } from "route.js";
import { memo, panel, redraw } from "store.js";
import { byChurn, byClaims, byDebt, byImpact } from "views/map/colours.js";
import { contexts } from "views/map/contexts.js";
import { impactOf, impactPanel } from "views/map/impact.js";
import { buildTree } from "views/map/layout.js";
import { contents, find, placeOf, results } from "views/map/lists.js";
import { treemap } from "views/map/treemap.js";
import { showPath } from "words.js";

const COLOURINGS = new Map([
  ["claims", ["Claims", "claims", byClaims]],
  ["debt", ["Debt", "gates", byDebt]],
  ["churn", ["Churn", "churn", byChurn]],
]);
const PLAIN = { marks: new Map(), legend: [] };
const treeOf = memo(buildTree);
const search = { query: "" };

export function map() {
  const isDiagram = route().tab === "contexts";
  const tabs = switcher("Map", [
    ["Files", link({ view: "map" }), !isDiagram],
    ["Contexts", link({ view: "map", tab: "contexts" }), isDiagram],
  ]);
  const about = isDiagram
    ? "Which part of the code imports which."
    : "Every file, sized by its lines.";
  return [
    heading("Map", about, tabs),
    isDiagram ? loaded(panel("contexts"), contexts) : loaded(panel("files"), files),
  ];
}

function files({ files: rows }) {
  if (!rows.length)
    return empty("No files yet", "Whatever git does not ignore appears here, committed or not.");
  const tree = treeOf(rows);
  const place = route();
  const query = search.query.trim();
  const folder = tree.get(place.at)?.children ? tree.get(place.at) : tree.get("");
  const file = tree.get(place.file)?.kind ? tree.get(place.file) : null;
  const by = COLOURINGS.has(place.by) ? place.by : usualColouring();
  const found = query && find(tree, query);
  const impact = file && impactOf(file);
  const chosen = colouring(by);
  const colours = found || (impact?.dependents ? byImpact(file.path, impact) : chosen);
  const name = panel("about")?.name ?? "Repository";

  const clear = () => {
    search.query = "";
    redraw();
  };
  const takeFirst = ({ key, target }) => {
    if (key !== "Enter" || !found?.nodes?.length) return;
    location.hash = placeOf(found.nodes[0].path, tree);
    target.blur();
    clear();
  };
  const side = () => {
    if (found) return results(found.nodes, tree, clear);
    if (file) return impactPanel(file, impact, tree, chosen.marks.get(file.path)?.note);
    const gone =
      place.file &&
      notice("quiet", h("code", showPath(place.file)), " is not on this worktree's map.");
    return [gone, contents(folder, folder.name || name, tree)];
  };
  const choices = [...COLOURINGS].map(([key, [label]]) => [
    label,
    here({ by: key, file: null }),
    key === by && !file,
  ]);
  return [
    h(
      "div.toolbar",
      crumbs(folder, name, !file),
      switcher("Colour by", choices),
      searchBox("Find a file", search, takeFirst),
    ),
    h(
      "div.atlas",
      h("div.card.ground", treemap(folder, colours.marks, file), legend(colours)),
      h("aside.card.side", { "aria-label": "Details" }, side()),
    ),
  ];
}

function usualColouring() {
  return panel("claims")?.holders?.length === 0 ? "churn" : "claims";
}

function colouring(by) {
  const [, source, colours] = COLOURINGS.get(by);
  const data = panel(source);
  if (!data) return { ...PLAIN, remark: "Reading…" };
  return data.error ? { ...PLAIN, failed: data } : colours(data);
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

function legend({ legend: entries, remark, failed }) {
  return failed
    ? failure(failed)
    : h(
        "div.legend",
        entries.map((entry) => swatch(...entry)),
        h("span.muted", remark),
      );
}
