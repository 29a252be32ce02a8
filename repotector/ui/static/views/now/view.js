// Now answers the supervisor's question: what needs me?

import { h } from "dom.js";
import { heading, loaded, section, switcher } from "parts.js";
import { link, route } from "route.js";
import { panel } from "store.js";
import { activity } from "views/now/activity.js";
import { agentRows } from "views/now/agents.js";
import { unsent } from "views/now/controls.js";
import { matrix } from "views/now/matrix.js";
import { needs } from "views/now/needs.js";
import { pairPage } from "views/now/pair.js";
import { queue } from "views/now/queue.js";
import { workPage } from "views/now/work.js";

export function now() {
  const { agent, place, branch, pair, show } = route();
  const roster = panel("agents");
  const collisions = panel("collisions");
  if (agent || place || branch) return workPage(roster, collisions);
  if (pair) return pairPage(pair, roster, collisions);
  const isMatrix = show === "matrix";
  const views = switcher("Layout", [
    ["Overview", link({ view: "now" }), !isMatrix],
    ["Matrix", link({ view: "now", show: "matrix" }), isMatrix],
  ]);
  return [
    heading("Now", "What needs you, and how each agent is doing.", views),
    isMatrix
      ? section("Who collides", null, loaded(collisions, matrix))
      : overview(roster, collisions),
  ];
}

function overview(roster, collisions) {
  const verdicts = panel("verdicts");
  const sources = {
    "the agents": roster,
    "each agent's gates": verdicts,
    "trial merges": collisions,
    "saved work": panel("lost"),
  };
  return [
    needs(sources),
    unsent(),
    h(
      "div.with-side",
      { key: "overview" },
      h("div.stack", agentRows(roster, verdicts, collisions)),
      h(
        "div.stack",
        section("Landing queue", roster?.queue?.entries.length || null, loaded(roster, queue)),
        roster?.events && activity(roster.events),
      ),
    ),
  ];
}
