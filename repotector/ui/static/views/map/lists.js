// The map as lists: what a search finds, and what a folder holds. The keyboard can reach these.

import { h } from "dom.js";
import { icon } from "icons.js";
import { empty, limited, section } from "parts.js";
import { here, route } from "route.js";
import { memo } from "store.js";
import { count, hasEveryWord, showPath } from "words.js";

/** Where selecting `path` leads. The map zooms out if the file is not in sight. */
export function placeOf(path, tree) {
  if (tree.get(path)?.children) return here({ at: path, file: null });
  const { at = "" } = route();
  return here({ file: path, at: path.startsWith(`${at}/`) ? at : null });
}

export function fileRow(path, note, tree, onclick) {
  const cut = path.lastIndexOf("/") + 1;
  const name = h(
    "span.grow.clip",
    showPath(path.slice(cut)),
    " ",
    h("span.muted", showPath(path.slice(0, cut))),
  );
  return h(
    "a.row",
    { href: placeOf(path, tree), title: showPath(path), onclick },
    name,
    note && h("span.muted.fixed", note),
  );
}

export const find = memo((tree, query) => {
  const found = [...tree.values()].filter(({ path }) => path && hasEveryWord(path, query));
  const last = query.split(/[\s/]+/).at(-1);
  const cost = (node) => (hasEveryWord(node.name, last) ? 0 : 1000) + node.path.length;
  const ranked = found.map((node) => [cost(node), node]).sort(([one], [other]) => one - other);
  const match = { colour: "--accent", strength: 0.85, note: "matches" };
  return {
    nodes: ranked.map(([, node]) => node),
    marks: new Map(found.filter((node) => !node.children).map(({ path }) => [path, match])),
    legend: [["--accent", 0.85, "Matches"]],
  };
});

export function results(nodes, tree, onclick) {
  if (!nodes.length) return empty("No path matches", "Try part of a file's or a folder's name.");
  const row = (node) => fileRow(node.path, node.children && "folder", tree, onclick);
  return section("Matches", nodes.length, h("div.list", limited("matches", nodes, 30, row)));
}

export function contents(folder, name, tree) {
  const row = (node) =>
    h(
      "a.row",
      { href: placeOf(node.path, tree) },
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
