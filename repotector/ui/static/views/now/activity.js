// The register's latest events, each as a short sentence.

import { h } from "dom.js";
import { limited, section, when } from "parts.js";
import { count, showPath } from "words.js";

const MOST_PATHS = 3;
const ENDINGS = new Map([
  ["its lease ran out", "lapsed: its lease ran out"],
  ["its process ended", "was cut off: its process ended"],
  ["its worktree is gone", "lost its worktree"],
  ["a person ended it", "had its visit ended"],
]);
const QUEUEING = { submitted: "queued", withdrawn: "withdrew" };
const WORDINGS = new Map(
  Object.entries({
    enter: () => "came in",
    claim: (event) => `claimed ${paths(event)}`,
    release: (event) => `released ${paths(event)}`,
    refusal: (event) => `was refused ${paths(event) || "an action"}`,
    warning: (event) => `was warned about ${paths(event)}`,
    mission: (event) => `took a mission: ${event.goal}`,
    depart: ({ reason, filesTouched = [] }) =>
      ENDINGS.get(reason) ?? `left, with ${count(filesTouched.length, "file")} touched`,
    supervision: (event) => event.action,
    queue: ({ action, branch }) => action in QUEUEING && `${QUEUEING[action]} ${showPath(branch)}`,
    land: (event) => `landed ${event.summary}`,
    decision: ({ action, chose, record }) =>
      action === "record" ? `recorded a decision: ${chose}` : `${action} ${record ?? "decisions"}`,
    baseline: () => "took a new baseline",
    verification: (event) => `ran the contract ${event.contract}`,
    gap: () => "reported a gap in the decisions",
    repair: () => "repaired the register",
  }),
);

export function activity(events) {
  // Some events name only their visit.
  const names = new Map(events.filter(({ who }) => who).map(({ visit, who }) => [visit, who]));
  const row = (event) => {
    const agent = event.event !== "supervision" && (event.who || names.get(event.visit));
    const who = agent || event.user?.replace(/ <.*/, "") || "Somebody";
    return h("div.row", h("span.grow", h("strong", who), ` ${wording(event)}`), when(event.at));
  };
  const told = events.filter(wording);
  const rows = h("div.card.rows.activity", limited("activity", told, 6, row));
  return told.length > 0 && section("Latest", null, rows);
}

/** The column is narrow, so a file goes by its last name. */
function paths(event) {
  const all = event.paths ?? [event.path ?? ""];
  const short = (path) => showPath(path.replace(/^.*\/(?=[^/*]+\.\w+$)/, ""));
  const more = all.length > MOST_PATHS ? ` and ${all.length - MOST_PATHS} more` : "";
  return all.slice(0, MOST_PATHS).map(short).join(", ") + more;
}

function wording(event) {
  return WORDINGS.get(event.event)?.(event);
}
