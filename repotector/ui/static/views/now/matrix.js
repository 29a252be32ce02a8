// The worktrees that collide, against each other. Those that collide with nobody are left out.

import { h } from "dom.js";
import { icon } from "icons.js";
import { empty } from "parts.js";
import { opening } from "views/now/page.js";
import { count } from "words.js";

const OUTCOMES = { fail: "collides", unknown: "could not tell" };

export function matrix({ merges, tried, isPartial }) {
  const failed = merges.filter((merge) => merge.verdict === "fail");
  const unsure = merges.filter((merge) => merge.verdict === "unknown").length;
  const doubt = unsure ? `, and ${unsure} could not tell` : "";
  const more = isPartial ? " More are being tried." : "";
  const tally = `Of ${count(tried, "trial merge")}, ${failed.length || "none"} failed${doubt}.${more}`;
  if (!failed.length) return empty(`No collision was found${isPartial ? " so far" : ""}`, tally);
  const sidesOf = ({ places, source, target }) => [
    [places[0], source],
    [places[1], target],
  ];
  const sides = [...new Map(failed.flatMap(sidesOf))];
  const byPair = new Map(merges.map((merge) => [merge.places.toSorted().join(), merge]));
  // The columns go by the rows' numbers, since branches' names often differ only at their ends.
  const head = ([, name], index) => h("th", { scope: "col", title: name }, index + 1);
  const cell = (one, other) => {
    if (one === other) return h("td", h("span.cell.self"));
    const merge = byPair.get([one[0], other[0]].sort().join());
    if (merge?.verdict in OUTCOMES) return h("td", cellLink(merge, one[1], other[1]));
    return h("td", isPartial ? h("span.cell") : clean());
  };
  const row = (side, index) =>
    h(
      "tr",
      h("th", { scope: "row" }, side[1], h("span.total", index + 1)),
      sides.map((other) => cell(side, other)),
    );
  return h(
    "div.card.rows",
    h(
      "div.matrix",
      h("table", h("thead", h("tr", h("td"), sides.map(head))), h("tbody", sides.map(row))),
    ),
    h("p.muted", tally),
  );
}

function clean() {
  return h("span.cell.pass", { role: "img", "aria-label": "merges cleanly" }, icon("pass"));
}

function cellLink({ places, verdict }, row, column) {
  const label = `${row} with ${column}: ${OUTCOMES[verdict]}`;
  const opens = opening({ pair: places.join(" "), show: "matrix" });
  return h(
    "a.cell",
    { ...opens, title: label, "aria-label": label, class: verdict },
    icon(verdict),
  );
}
