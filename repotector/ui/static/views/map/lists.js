// The map as lists: what a search finds, and what a folder holds. The keyboard can reach these.

import { h } from "dom.js";
import { icon } from "icons.js";
import { empty, limited, section } from "parts.js";
import { here, route } from "route.js";
import { memo } from "store.js";
import { count, hasEveryWord, showPath } from "words.js";

export const NO_FILE = { file: null, line: null, branch: null, q: null };

/** Where selecting `path` leads. The map zooms out if the file is not in sight. */
export function placeOf(path, tree, line) {
  if (tree.get(path)?.children) return here({ ...NO_FILE, at: path });
  const { at = "" } = route();
  const zoom = path.startsWith(`${at}/`) ? at : null;
  return here({ ...NO_FILE, file: path, line: line > 0 && String(line), at: zoom });
}

export function fileRow(path, note, tree, line) {
  const cut = path.lastIndexOf("/") + 1;
  const name = h(
    "span.grow.clip",
    showPath(path.slice(cut)),
    line > 0 && `:${line}`,
    " ",
    h("span.muted", showPath(path.slice(0, cut))),
  );
  return h(
    "a.row",
    { href: placeOf(path, tree, line), title: showPath(path), "data-opens": ".side" },
    name,
    note && h("span.muted.fixed", note),
  );
}

/** The path and the line in what a compiler, a stack trace or a link to GitHub gives. */
function pasted(text, tree) {
  const [, place = text, line] =
    text.match(/^(?:File ")?(.+?)(?::|\(|#L|", line )(\d+)(?:\D.*)?$/) ?? [];
  const names = place.split(/[\\/]/);
  // An absolute path, or one into another worktree, ends with the path that the map has.
  const tails = names.map((_, index) => names.slice(index).join("/"));
  const isWhole = (tail) =>
    tree.has(tail) && (tail === place || line || /^[./\\]|^\w:/.test(place));
  return [tails.find((tail) => tail && isWhole(tail)) ?? place, line];
}

export const find = memo((tree, text) => {
  const [query, line] = tree.has(text) ? [text] : pasted(text, tree);
  const found = [...tree.values()].filter(({ path }) => path && hasEveryWord(path, query));
  const last = query.split(/[\s/]+/).at(-1);
  const cost = (node) => (hasEveryWord(node.name, last) ? 0 : 1000) + node.path.length;
  const ranked = found.map((node) => [cost(node), node]).sort(([one], [other]) => one - other);
  const match = { colour: "--accent", strength: 0.85, note: "matches" };
  return {
    line,
    nodes: ranked.map(([, node]) => node),
    marks: new Map(found.filter((node) => !node.children).map(({ path }) => [path, match])),
    legend: [["--accent", 0.85, "Matches"]],
  };
});

export function results({ nodes, line }, tree) {
  if (!nodes.length) return empty("No path matches", "Try part of a file's or a folder's name.");
  const row = (node) => fileRow(node.path, node.children && "folder", tree, line);
  return section("Matches", nodes.length, h("div.list", limited("matches", nodes, 30, row)));
}

/** The regressions in a folder, by name, since a small file is hard to aim at on the map. */
export function regressions(gates, folder, tree) {
  const inside = ({ path }) => !folder.path || path.startsWith(`${folder.path}/`);
  const found = gates?.regressions?.filter(inside) ?? [];
  const row = ({ path, gate, line }) => fileRow(path, gate, tree, line);
  const list = h("div.list", limited("map regressions", found, 8, row));
  return found.length > 0 && section("Regressions", found.length, list);
}

export function contents(folder, name, tree) {
  const row = (node) =>
    h(
      "a.row",
      { href: placeOf(node.path, tree), "data-opens": ".side" },
      icon(node.children ? "folder" : "file"),
      h("span.grow.clip", showPath(node.name)),
      h(
        "span.muted.fixed",
        node.children ? count(node.files, "file") : node.lines > 0 && count(node.lines, "line"),
      ),
    );
  return [
    h("h3.title", showPath(name)),
    h("p.muted", `${count(folder.files, "file")}. Select one to see its reach.`),
    h("div.list", limited(`in ${folder.path}`, folder.children, 40, row)),
  ];
}
