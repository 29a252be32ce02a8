// One agent, worktree or branch: its verdict and diff, and what a person can do about it.

import { h } from "dom.js";
import { badge, facts, failure, limited, loaded, notice, section, when, withCode } from "parts.js";
import { here, link, route } from "route.js";
import { copy, panel } from "store.js";
import { verdictMark } from "views/now/agents.js";
import * as controls from "views/now/controls.js";
import { changes } from "views/now/diff.js";
import { pageHeading, placedFinding } from "views/now/page.js";
import { outputBox, queueWords } from "views/now/queue.js";
import { review } from "views/now/review.js";
import { capitalized, count, sentence, showPath } from "words.js";

const NOT_COPIED = { elsewhere: "A copy holds no diff. Run `repotector ui` to see it." };

export function workPage(roster, collisions) {
  const { agent: visit = "", place = "", branch = "", file = "" } = route();
  const work = copy ? NOT_COPIED : panel("work", { agent: visit, place, branch, file });
  const agent = visit ? roster?.agents?.find((each) => each.visit === visit) : undefined;
  const who = agent ?? work?.last;
  const where = agent?.where ?? work?.where ?? branch;
  const about = [where, who?.who, agent?.model, agent?.host, visit && `visit ${visit}`];
  const title = who?.task || who?.who || where || "Work";
  const entry = roster?.queue?.entries.find(
    (each) => each.branch === (agent?.branch ?? work?.branch ?? branch),
  );
  const isReadable = work && !work.error && !work.elsewhere;
  const message = visit && roster?.agents && controls.messageForm(visit, agent, roster);
  const approval = isReadable && controls.approvalForm(work);
  const side = [
    agent &&
      section(
        "Agent",
        null,
        loaded(roster, () => agentCard(agent, roster)),
      ),
    message && section("Message", null, h("div.card", message, unread(agent))),
    (entry || work?.canSubmit) && section("Landing", null, landing(entry, work, roster)),
  ];
  const lead = [
    work?.last && !agent && ended(work.last),
    collidesWith(agent?.place ?? work?.place, collisions),
    section("Own gates", null, loaded(work, gates)),
    approval && section("Approval", null, h("div.card.story", waitingFor(work), approval)),
  ];
  const rest = isReadable
    ? [work.total > 0 && review(work), section("Changes", work.total, loaded(work, changes))]
    : [];
  return [
    pageHeading(title, about.filter((each) => each && each !== title).join(" · ")),
    h(
      "div.with-side.work",
      { key: `${visit} ${place} ${branch}` },
      h("div.stack", keyed("acts", side)),
      h("div.stack", keyed("lead", lead), keyed("rest", rest)),
    ),
  ];
}

/** So that a part which comes or goes does not take the focus from the next. */
function keyed(group, parts) {
  return parts.map((part, index) => part && h("div", { key: group + index, class: group }, part));
}

function ended({ who, how, why, at }) {
  return notice("unknown", `${who} ${how} `, when(at), why && `: ${why}`, ".");
}

function unread(agent) {
  return agent?.unread > 0 && h("p.muted.aside", `${count(agent.unread, "message")} not yet read`);
}

function agentCard(agent, roster) {
  const { visit, mission, claims, edited } = agent;
  const claim = (name) =>
    h(
      "div.row",
      { key: name },
      h("code.place.grow", showPath(name)),
      controls.freeButton(agent, name, roster),
    );
  const other = (id, name, paths) =>
    h(
      "p",
      id ? h("a", { href: link({ view: "now", agent: id }) }, name) : name,
      ` on ${paths.map(showPath).join(", ")}`,
    );
  const blockers = roster.blocks.filter((each) => each.agent === visit);
  const blocked = roster.blocks.filter((each) => each.holder === visit);
  const list = (items, row) => items?.length > 0 && items.map(row);
  return h(
    "div.card.story",
    facts([
      ["Active", [when(agent.seen), agent.isSilent && [" ", badge("", "silent")]]],
      ["Came", when(agent.since)],
      ["Risk", mission?.risk === "high" && badge("unknown", "high")],
      ["Done when", list(mission?.acceptance, (text) => h("p", text))],
      ["Keeps out of", list(mission?.forbiddenPaths, (path) => h("p", h("code", showPath(path))))],
      ["Blocked by", list(blockers, (each) => other(each.holder, each.heldBy, each.paths))],
      ["In the way of", list(blocked, (each) => other(each.agent, each.who, each.paths))],
      ["Editing", edited.length > 0 && count(edited.length, "file")],
      ["Claims", !claims.length && h("span.muted", "None")],
    ]),
    claims.length > 0 && h("div.claims", h("h3", "Claims"), limited("claims", claims, 8, claim)),
    h("div.row.wrap", { key: "acts" }, controls.visitButtons(agent, roster)),
  );
}

function landing(entry, work, roster) {
  const isNewer = work?.canSubmit && entry?.commit !== work.commit;
  const isRetry = work?.canSubmit && entry?.state === "refused";
  const refusal = entry?.refusal;
  return h(
    "div.card.story",
    entry
      ? h("p", badge(...queueWords(entry)), " submitted ", when(entry.at))
      : h("p.muted", "It is not in the queue. Only what is committed would land."),
    entry && isNewer && h("p.muted", "The branch has moved since."),
    refusal && [
      h("p", withCode(capitalized(refusal.reason))),
      refusal.problems?.slice(0, 5).map(({ text }) => h("p", h("code", text))),
      refusal.output && outputBox("The check's output", refusal.output),
      h("p.muted", withCode(sentence(refusal.remedy))),
    ],
    h(
      "div.row.wrap",
      { key: "acts" },
      (isNewer || isRetry) &&
        controls.submitButton(work, work, entry ? "Queue again" : "Put in the queue"),
      entry && controls.withdrawButton(entry, roster, "Take out"),
    ),
  );
}

function collidesWith(place, collisions) {
  const own = collisions?.merges?.filter(
    (it) => it.verdict === "fail" && it.places.includes(place),
  );
  const other = ({ places, source, target }, index) => {
    const href = link({ view: "now", pair: places.join(" ") });
    return [index > 0 && ", ", h("a", { href }, places[0] === place ? target : source)];
  };
  return own?.length > 0 && notice("fail", "It collides with ", own.map(other), ".");
}

function gates(work) {
  if (work.elsewhere) return notice("quiet", withCode(work.elsewhere));
  const { verdict, failures, regressions, holds, warnings, doubts } = work;
  const shown = (mark) => (each) => placedFinding(each, here({ file: each.path }), mark);
  const covered = route().branch ? "its commits" : "its commits and uncommitted files";
  return h(
    "div.card.rows",
    h(
      "div.row.wrap",
      verdictMark(verdict, failures),
      verdict !== "none" && h("span.muted", `on ${covered}, since it left ${work.target}`),
    ),
    doubts.map(([error, hint]) => h("div", failure({ error, hint }))),
    limited("own regressions", regressions, 5, shown(null)),
    // Their own fix is meant for CI. Here the approval follows.
    holds.map((each) => shown(badge("accent", "needs approval"))({ ...each, fix: "" })),
    limited("own warnings", warnings, 3, shown(badge("unknown", "warning"))),
  );
}

function waitingFor({ approval, where }) {
  if (!approval) return h("p.muted", "Nothing can be approved here now.");
  const paths = approval.paths.map(showPath).join(", ");
  const subject = paths ? `${paths}, so that it can be committed` : `all that ${where} is held for`;
  return h("p", `This approves ${subject}. A later edit needs a new approval.`);
}
