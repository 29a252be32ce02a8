// One row for each agent, and one for each worktree that holds work with nobody inside.

import { h } from "dom.js";
import { icon } from "icons.js";
import { badge, empty, loaded, section, when } from "parts.js";
import { opening } from "views/now/page.js";
import { queueWords } from "views/now/queue.js";
import { count, showPath } from "words.js";

const COLUMNS = ["Task and branch", "Own gates", "Claims", "Queue", "Active"];

export function agentRows(roster, verdicts, collisions) {
  const worktrees = new Map(verdicts?.worktrees?.map((each) => [each.place, each]));
  const failed = collisions?.merges?.filter((merge) => merge.verdict === "fail") ?? [];
  const known = {
    roster,
    worktrees,
    colliding: new Set(failed.flatMap((merge) => merge.places)),
    isUnjudged: Boolean(verdicts?.error),
  };
  const occupied = new Set(roster?.agents?.map((agent) => agent.place));
  const left = [...worktrees.values()].filter((each) => !occupied.has(each.place) && each.files);
  const inside = ({ agents }) =>
    agents.length ? table(agents.map((each) => agentRow(each, known))) : nobody();
  const unattended = () => table(left.map((each) => worktreeRow(each, known)));
  return [
    section(
      "Agents",
      roster?.agents?.length,
      loaded(roster, inside),
      Object.assign([], { answer: verdicts }),
    ),
    roster?.agents &&
      left.length > 0 &&
      section("Work with nobody inside", left.length, loaded(verdicts, unattended)),
  ];
}

function nobody() {
  return empty(
    "Nobody is inside",
    "An agent appears here as soon as it shakes hands. `repotector init` wires your agents to do so. To try it yourself:",
    "repotector handshake --who me",
  );
}

function table(rows) {
  const heads = COLUMNS.map((name) => h("span", name));
  return h("div.card.rows.list.agents", h("div.agent", { "aria-hidden": true }, heads), rows);
}

function agentRow(agent, known) {
  const { visit, who, task, where, host, claims } = agent;
  const { blocks } = known.roster;
  const marks = [
    known.colliding.has(agent.place) && badge("fail", "collides"),
    blocks.some((each) => visit && each.agent === visit) && badge("unknown", "blocked"),
    blocks.some((each) => visit && each.holder === visit) && badge("unknown", "in the way"),
  ];
  const held = { title: claims.map(showPath).join("\n") };
  return h(
    visit ? "a.agent" : "div.agent",
    visit ? { key: visit, ...opening({ agent: visit }) } : { key: who },
    name(
      task || who,
      where,
      [task && shortName(agent), host && `at ${host}`, !visit && ".psx lease"],
      marks,
    ),
    visit ? ownVerdict(known.worktrees.get(agent.place), agent.isElsewhere, known) : h("span"),
    h("span.muted.clip", held, claims.length > 0 && count(claims.length, "claim")),
    inQueue(agent.branch, known),
    h("span.active", visit && when(agent.seen), agent.isSilent && h("span.silent", "silent")),
  );
}

/** Of `claude@refunds` on the branch `refunds`, only the client's name is news. */
function shortName({ who, where }) {
  const [client, label] = who.split("@");
  return label && where.includes(label) ? client : who;
}

function worktreeRow(worktree, known) {
  const { place, where, last } = worktree;
  const about = [last && `${last.who} ${last.how}`, count(worktree.files, "file")];
  return h(
    "a.agent",
    { key: place, ...opening({ place }) },
    name(
      last?.task || where,
      where,
      about,
      known.colliding.has(place) && badge("fail", "collides"),
    ),
    ownVerdict(worktree, false, known),
    h("span"),
    inQueue(worktree.branch, known),
    last ? when(last.at) : h("span"),
  );
}

function name(title, where, about, marks) {
  const facts = [where !== title && where, ...about].filter(Boolean).join(" · ");
  return h(
    "span.name",
    h("strong.clip", { title }, title),
    h("span.row", h("span.muted.clip", { title: facts }, facts), marks),
  );
}

function ownVerdict(worktree, isElsewhere, { isUnjudged }) {
  if (isUnjudged) return verdictMark("unknown");
  if (!worktree?.verdict)
    return h("span.muted", isElsewhere && !worktree ? "not seen" : "judging…");
  const mark = verdictMark(worktree.verdict, worktree.regressions);
  return worktree.isPushedOnly ? h("span", mark, h("span.muted", "as pushed")) : mark;
}

export function verdictMark(verdict, regressions) {
  if (verdict === "none") return h("span.muted", "no changes");
  const [tone, picture, words] = {
    pass: ["pass", "pass", "pass"],
    fail: ["fail", "fail", `${regressions} failing`],
    approval: ["accent", "notice", "approval"],
    unknown: ["unknown", "unknown", "unknown"],
  }[verdict];
  return h("span.row.verdict", { class: tone }, icon(picture), words);
}

function inQueue(branch, { roster }) {
  const entry = roster.queue.entries.find((each) => each.branch === branch);
  return h("span", entry && badge(...queueWords(entry)));
}
