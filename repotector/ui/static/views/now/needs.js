// The ranked list of what needs the person. Several panels add to it, each at its own pace.

import { h } from "dom.js";
import { icon } from "icons.js";
import { age, badge, failure, limited, notice, withCode } from "parts.js";
import { lagOf } from "store.js";
import { opening } from "views/now/page.js";
import { number, sentence, showPath } from "words.js";

const FIRST = 6;
// Each kind's label, its tone, and the words on its link.
const KINDS = {
  collision: ["Collision", "fail", "Compare"],
  failing: ["Failing", "fail", "Review"],
  refused: ["Refused", "fail", "See why"],
  forbidden: ["Forbidden", "fail", "Review"],
  approval: ["Approval", "accent", "Review"],
  blocked: ["Blocked", "unknown", "Open"],
  unserved: ["Queue", "unknown"],
  "cut-off": ["Cut off", "unknown", "Review"],
  lost: ["Rescue", "unknown"],
  silent: ["Silent", "", "Open"],
  "off-claim": ["Off claim", "", "Review"],
  unknown: ["Unknown", "unknown"],
};

/** `sources` are the panels, under the words for what each looks at. */
export function needs(sources) {
  const answers = Object.values(sources);
  const byId = new Map(answers.flatMap((each) => each?.needs ?? []).map((it) => [it.id, it]));
  const ranked = [...byId.values()].sort((one, other) => one.rank - other.rank);
  const isUnfinished = (answer) => !answer || answer.isPartial;
  const awaited = Object.keys(sources).filter((name) => isUnfinished(sources[name]));
  const errors = new Map(answers.filter((each) => each?.error).map((it) => [it.error, it]));
  const total = ranked.length > 0 && h("span.total", number(ranked.length));
  const isClear = !ranked.length && !awaited.length && !errors.size;
  return h(
    "section.needs",
    { key: "needs", "aria-label": "Needs you" },
    h("h2", "Needs you", total, ranked.length > FIRST && tally(ranked), age(...answers)),
    h(
      "div.cards",
      ranked.length > 0 && h("div.card.rows.list", limited("needs", ranked, FIRST, item)),
      [...errors.values()].map((each) => failure(each)),
      awaited.length > 0 && notice("quiet", `Still looking at ${awaited.join(", ")}…`),
      isClear && allClear(answers),
    ),
  );
}

/** So that no kind is hidden behind "Show more". */
function tally(ranked) {
  const kinds = [...Map.groupBy(ranked, (each) => each.kind)];
  const words = ([kind, { length }]) => `${KINDS[kind][0]} ${length}`;
  return h("span.tally", kinds.map(words).join(" · "));
}

function allClear(answers) {
  if (lagOf(answers) !== null) return notice("quiet", "Nothing needed you at the last look.");
  const elsewhere = answers[0].agents.some((agent) => agent.isElsewhere);
  const covered = "No work collides or fails its gates, and nobody waits for you.";
  const unseen = elsewhere && " What agents in other clones have not pushed cannot be seen here.";
  return h(
    "div.card.row.all-clear",
    icon("pass"),
    h("div", h("strong", "Nothing needs you"), h("p.muted", covered, unseen)),
  );
}

function item({ id, kind, title, path, line, detail, next, command, about }) {
  const [label, tone, verb] = KINDS[kind];
  const opens = Object.keys(about).length > 0 && opening(about);
  const place = path && h("code.place", showPath(path), line > 0 && `:${line}`);
  return h(
    "div.need",
    { key: id },
    badge(tone, label),
    h(
      "div",
      h("h3", title),
      (place || detail) && h("p.facts-line", { title: detail }, place, " ", withCode(detail)),
      h("p.muted", withCode(sentence(next)), !opens && command && [" ", h("code.chip", command)]),
    ),
    opens && h("a.button", { ...opens, "aria-label": `${verb}: ${title}` }, verb),
  );
}
