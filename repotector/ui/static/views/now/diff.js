// The changed files of one worktree or branch, with their lines.

import { h } from "dom.js";
import { badge, empty, limited, notice } from "parts.js";
import { here, route } from "route.js";
import { count, number, showPath } from "words.js";

let scrolledTo = null;

export function changes({ files, total, target, verdict, regressions, holds }) {
  const { file: asked } = route();
  const isMissing = asked && !files.some((file) => file.isChosen);
  const nothing = verdict === "unknown" ? "They could not be read" : "No changes";
  const faults = [...regressions, ...holds];
  return h(
    "div.cards",
    isMissing && notice("quiet", `${showPath(asked)} is the same here as on ${target}.`),
    !files.length && empty(nothing, verdict === "unknown" ? "" : `${target} has all that is here.`),
    limited("changes", files, 30, (file) => changedFile(file, faults)),
    total > files.length && h("p.muted", `${number(files.length)} of ${count(total, "file")}`),
  );
}

function changedFile(file, faults) {
  const { path, hunks, note, linesLeftOut } = file;
  const faulty = new Set(faults.filter((each) => each.path === path).map((each) => each.line));
  const whole = (label) => h("a", { href: here({ file: path }) }, label);
  const rest = `${count(linesLeftOut ?? 0, "more line")}`;
  return h(
    "article.card.rows.changed",
    { key: path, "aria-label": showPath(path), rendered: file.isChosen ? bringIntoView : null },
    h(
      "header.row.wrap",
      h("code.place.grow", showPath(path)),
      file.isForbidden && badge("fail", "forbidden by its mission"),
      file.isOffClaim && !file.isForbidden && badge("unknown", "outside its claims"),
      file.isUncommitted && badge("", "uncommitted"),
      file.status !== "changed" && badge("", file.status),
      hunks && h("span.muted.fixed", `+${number(file.added)} −${number(file.removed)}`),
      !hunks && !note && whole("Show"),
    ),
    hunks?.map((lines) => hunk(lines, faulty)),
    note && h("p.muted", note),
    linesLeftOut > 0 && h("p.muted", file.isChosen ? `${rest}: see git diff` : whole(rest)),
  );
}

function bringIntoView(node) {
  if (scrolledTo !== location.hash) node.scrollIntoView({ block: "nearest" });
  scrolledTo = location.hash;
}

function hunk(lines, faulty) {
  const line = ([before, after, text]) => {
    const [tag, sign] = before && after ? ["span", " "] : after ? ["ins", "+"] : ["del", "−"];
    return h(
      tag,
      { class: after > 0 && faulty.has(after) && "faulty" },
      h("span.number", after || before),
      h("span.sign", sign),
      // Code cannot hide part of itself, or turn the text around it.
      h("span", text.split("\t").map(showPath).join("\t")),
    );
  };
  return h("div.diff", lines.map(line));
}
