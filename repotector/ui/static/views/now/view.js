import { h } from "dom.js";
import { badge, byline, empty, facts, fileList, heading, loaded, section, tile } from "parts.js";
import { link } from "route.js";
import { panel } from "store.js";
import { reviewQueue } from "views/decisions/queue.js";
import { activity } from "views/now/activity.js";
import { collisions } from "views/now/collisions.js";
import { count, number, showPath } from "words.js";

export function now() {
  const inside = panel("inside");
  const merges = panel("collisions");
  return [
    heading("Now", "Who is at work, and where their work would collide."),
    h("div.tiles", summary(inside, merges)),
    h(
      "div.columns",
      section("Inside", inside?.open?.length, loaded(inside, occupants)),
      h(
        "div.stack",
        section("Collisions", null, loaded(merges, collisions)),
        inside?.events?.length > 0 && section("Latest", null, activity(inside.events)),
      ),
    ),
  ];
}

function summary(inside, merges) {
  return [
    figure("Inside", inside, null, ({ open }) => {
      const claims = open.flatMap((each) => each.claims).length;
      return [open.length, `${count(claims, "claim")} held`];
    }),
    figure("Collisions", merges, null, ({ merges: all, verdict }) => {
      const failed = all.filter((merge) => merge.verdict === "fail");
      const unsure = all.filter((merge) => merge.verdict === "unknown");
      const tried = `in ${count(all.length, "trial merge")}`;
      return [
        failed.length,
        unsure.length ? `${unsure.length} could not be tried` : tried,
        verdict,
      ];
    }),
    figure("Regressions", panel("gates"), "gates", ({ regressions, debt, verdict }) => {
      const known = `beside ${count(debt.length, "known finding")}`;
      return [regressions.length, verdict === "unknown" ? "a gate could not tell" : known, verdict];
    }),
    figure("To review", panel("records"), "decisions", (data) => [
      reviewQueue(data).length,
      `${count(data.records.length, "record")} in all`,
    ]),
  ];
}

function figure(label, data, view, read) {
  const href = view && link({ view });
  if (!data || data.error) return tile(label, "–", data ? "could not tell" : "reading…", { href });
  const [value, note, verdict] = read(data);
  return tile(label, number(value), note, { href, tone: verdict !== "pass" && verdict });
}

function occupants({ open }) {
  if (open.length) return h("div.cards", open.map(occupant));
  return empty(
    "Nobody is inside",
    "An agent appears here as soon as it shakes hands. `repotector init` wires your agents to do so. To try it yourself:",
    "repotector handshake --who me",
  );
}

function occupant(each) {
  const { who, mission, claims, touched } = each;
  const zones = claims.map((zone) => h("code.chip", showPath(zone)));
  const criteria =
    mission &&
    h(
      "ul.bullets",
      mission.acceptance.map((text) => h("li", text)),
    );
  const files = touched.length ? fileList(`touched ${each.visit}`, touched, 3) : null;
  return h(
    "article.card.occupant",
    { key: each.visit ?? who },
    byline(each, each.since),
    (mission || each.purpose) &&
      h(
        "p.goal",
        mission?.goal ?? each.purpose,
        mission?.risk === "high" && badge("unknown", "high risk"),
      ),
    facts([
      ["Done when", criteria],
      ["Claims", zones.length ? h("div.chips", zones) : h("span.muted", "None")],
      ["Keeps out of", mission?.forbiddenPaths.map(showPath).join(", ")],
      ["Touched", files ?? (!each.incomplete.length && h("span.muted", "Nothing yet"))],
      ["Not seen", each.incomplete.join("; ")],
    ]),
  );
}
