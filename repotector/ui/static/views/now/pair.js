// One trial merge: what each side did, and where they meet.

import { h } from "dom.js";
import { badge, empty, failure, limited, loaded, notice, section, withCode } from "parts.js";
import { route } from "route.js";
import { opening, pageHeading, placedFinding } from "views/now/page.js";
import { showPath } from "words.js";

export function pairPage(pair, roster, collisions) {
  const places = pair.split(" ");
  const merge = collisions?.merges?.find((each) => places.every((it) => each.places.includes(it)));
  const title = merge ? `${merge.source} and ${merge.target}` : "A trial merge";
  const found = () =>
    merge
      ? h("div.card.rows", story(merge))
      : collisions.isPartial
        ? notice("quiet", "Trying this merge…")
        : empty("They no longer collide", "It was mended, or one side's work has landed or gone.");
  return [
    pageHeading(title, "What would go wrong if both were merged.", { show: route().show }),
    merge &&
      h(
        "div.columns",
        merge.sides.map((side, index) => party(side, merge.places[index], roster?.agents ?? [])),
      ),
    section("Where they meet", null, loaded(collisions, found)),
  ];
}

function party({ name, kind }, place, agents) {
  const inside = agents.filter((agent) => agent.visit && agent.place === place);
  const open = (label, where) => h("a", opening(where), label);
  const agentLine = ({ visit, who, task }) => [
    task && h("p", task),
    h("p", open(`Open ${who}`, { agent: visit })),
  ];
  const alone = kind === "worktree" ? open("Nobody is inside. Open its work", { place }) : null;
  return h(
    "div.card",
    h("h2", name),
    inside.length ? inside.map(agentLine) : h("p.muted", alone ?? "The integration branch"),
  );
}

function story(merge) {
  const name = merge.places.join();
  const blamed = (mark) => (each) => {
    const did = ({ who, did }) => h("p", h("strong", who), " ", withCode(did));
    return placedFinding(each, null, mark, [
      each.parties.map(did),
      h("p", "Once merged: ", withCode(each.reason)),
    ]);
  };
  return [
    merge.couldNotTell.map(({ reason, remedy }) =>
      h("div", failure({ error: reason, hint: remedy })),
    ),
    limited(`regressions ${name}`, merge.regressions, 10, blamed(null)),
    limited(`conflicts ${name}`, merge.conflicts, 10, (each) => conflict(merge, each)),
    limited(`warnings ${name}`, merge.warnings, 3, blamed(badge("unknown", "warning"))),
    merge.notes.map((note) => h("p.muted", note)),
  ];
}

function conflict(merge, { path, kind, message, hunks, heldBy }) {
  const side = (name, { start, text }) =>
    h(
      "figure",
      h("figcaption", `${name}, line ${start}`),
      h("pre", { tabindex: 0 }, text || "(deleted)"),
    );
  const hunk = ({ ours, theirs }) =>
    h("div.hunk", side(merge.source, ours), side(merge.target, theirs));
  return h(
    "div.finding",
    h(
      "div.row.spread",
      h("code.place", showPath(path)),
      badge("", hunks.length ? "conflict" : kind),
    ),
    heldBy.map(({ who, reason }) => h("p.muted", `Held by ${who}`, reason && `: ${reason}`)),
    hunks.length ? limited(`hunks ${merge.places} ${path}`, hunks, 3, hunk) : h("p", message),
  );
}
