// The register's latest events, each as a short sentence.

import { h } from "dom.js";
import { limited, when } from "parts.js";
import { count, showPath } from "words.js";

const paths = (event) => (event.paths ?? [event.path ?? ""]).map(showPath).join(", ");
const WORDINGS = new Map(
  Object.entries({
    enter: () => "came in",
    claim: (event) => `claimed ${paths(event)}`,
    release: (event) => `released ${paths(event)}`,
    refusal: (event) => `was refused ${paths(event)}`,
    warning: (event) => `was warned about ${paths(event)}`,
    mission: (event) => `took a mission: ${event.goal}`,
    depart: (event) => `left, with ${count(event.filesTouched?.length ?? 0, "file")} touched`,
    decision: ({ action, chose, record }) =>
      action === "record" ? `recorded a decision: ${chose}` : `${action} ${record ?? "decisions"}`,
    baseline: () => "took a new baseline",
    verification: (event) => `ran the contract ${event.contract}`,
    gap: () => "reported a gap in the decisions",
    repair: () => "repaired the register",
  }),
);

export function activity(events) {
  const told = events.filter((event) => WORDINGS.has(event.event));
  // Some events name only their visit.
  const names = new Map(events.filter(({ who }) => who).map(({ visit, who }) => [visit, who]));
  const named = told.map((event) => ({ who: event.visit && names.get(event.visit), ...event }));
  return h("div.card.rows.activity", limited("activity", named, 6, row));
}

function row(event) {
  const who = event.who || event.user?.replace(/ <.*/, "") || "Somebody";
  const sentence = h("span.grow.clip", h("strong", who), ` ${WORDINGS.get(event.event)(event)}`);
  const dot = h("span.dot", { class: event.event === "refusal" && "unknown" });
  return h("div.row", dot, sentence, when(event.at));
}
