// Every worktree that holds work, against the integration branch and against each other.

import { h } from "dom.js";
import { icon } from "icons.js";
import { badge, empty, failure, fileLink, finding, limited, notice, withCode } from "parts.js";
import { link, route } from "route.js";
import { count, sentence } from "words.js";

const OUTCOMES = { pass: "merges cleanly", fail: "collides", unknown: "could not tell" };
const pairOf = (merge) => `${merge.source} ${merge.target}`;

export function collisions({ merges, notes }) {
  return h(
    "div.cards",
    notes.map((note) => notice("unknown", sentence(note))),
    trials(merges),
  );
}

function trials(merges) {
  if (!merges.length) {
    return empty(
      "No unmerged work",
      "Give each agent a worktree. Their work, committed or not, is then tried against each other's.",
      "git worktree add ../my-feature",
    );
  }
  const chosen =
    merges.find((merge) => pairOf(merge) === route().pair) ??
    merges.find((merge) => merge.verdict === "fail") ??
    merges.find((merge) => merge.verdict === "unknown");
  return h(
    "div.card.rows",
    matrix(merges, chosen),
    chosen
      ? mergeDetails(chosen)
      : h("p.muted", "Everything merges cleanly, and passes the gates merged."),
  );
}

function matrix(merges, chosen) {
  const byPair = new Map(merges.map((merge) => [pairOf(merge), merge]));
  const rows = [...new Set(merges.map((merge) => merge.source))];
  const columns = [merges[0].target, ...(rows.length > 1 ? rows : [])];
  const cell = (row, column) => {
    const merge = byPair.get(`${row} ${column}`) ?? byPair.get(`${column} ${row}`);
    return h("td", merge ? cellLink(merge, merge === chosen, row, column) : h("span.cell.self"));
  };
  const head = (name, scope) => h("th", { scope, title: name }, h("span.clip", name));
  return h(
    "div.matrix",
    h(
      "table",
      { "--columns": columns.length },
      h(
        "thead",
        h(
          "tr",
          h("td"),
          columns.map((name) => head(name, "col")),
        ),
      ),
      h(
        "tbody",
        rows.map((row) =>
          h(
            "tr",
            head(row, "row"),
            columns.map((c) => cell(row, c)),
          ),
        ),
      ),
    ),
  );
}

function cellLink(merge, isChosen, row, column) {
  const label = `${row} with ${column}: ${OUTCOMES[merge.verdict]}`;
  const href = link({ view: "now", pair: pairOf(merge) });
  const faults = merge.conflicts.length + merge.regressions.length;
  const properties = { href, title: label, "aria-label": label, "aria-current": isChosen };
  return h("a.cell", { ...properties, class: merge.verdict }, icon(merge.verdict), faults || null);
}

function mergeDetails(merge) {
  const { conflicts, regressions, warnings } = merge;
  const tally = [
    conflicts.length > 0 && count(conflicts.length, "conflict"),
    regressions.length > 0 && count(regressions.length, "regression"),
  ];
  const outcome = tally.filter(Boolean).join(", ") || OUTCOMES[merge.verdict];
  const name = pairOf(merge);
  return h(
    "div.story",
    { "aria-live": "polite" },
    h(
      "div.row.spread",
      h("h3", `${merge.source} + ${merge.target}`),
      badge(merge.verdict, outcome),
    ),
    merge.couldNotTell.map(({ reason, remedy }) => failure({ error: reason, hint: remedy })),
    limited(`regressions ${name}`, regressions, 3, (each) => blamed(each)),
    limited(`conflicts ${name}`, conflicts, 3, (each) => conflict(merge, each)),
    limited(`warnings ${name}`, warnings, 3, (each) => blamed(each, badge("unknown", "warning"))),
    merge.notes.map((note) => h("p.muted", note)),
  );
}

function blamed(each, mark) {
  const party = ({ who, did }) => h("p", h("strong", who), " ", withCode(did));
  return finding(each, mark, each.parties.map(party));
}

function conflict(merge, { path, kind, message, hunks, heldBy }) {
  const side = (name, { start, text }) =>
    h("figure", h("figcaption.clip", `${name}, line ${start}`), h("pre", text || "(deleted)"));
  const hunk = ({ ours, theirs }) =>
    h("div.hunk", side(merge.source, ours), side(merge.target, theirs));
  return h(
    "div.finding",
    h("div.row.spread", fileLink(path), badge("", hunks.length ? "conflict" : kind)),
    heldBy.map(({ who, reason }) => h("p.muted", `Held by ${who}`, reason && `: ${reason}`)),
    hunks.length ? limited(`hunks ${pairOf(merge)} ${path}`, hunks, 2, hunk) : h("p", message),
  );
}
