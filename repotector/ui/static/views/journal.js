import { h } from "dom.js";
import {
  age,
  badge,
  byline,
  empty,
  facts,
  fileList,
  finding,
  heading,
  limited,
  loaded,
  notice,
  searchBox,
  section,
  when,
} from "parts.js";
import { route } from "route.js";
import { memo, panel } from "store.js";
import { count, hasEveryWord, number } from "words.js";

export function journal() {
  const [visits, audit] = [panel("visits"), panel("chain")];
  const about = "What each visit did: what the machine saw, apart from what the agent said.";
  const found = visits?.entries && search(visits.entries, route().q ?? "");
  return [
    heading("Journal", about, age(audit)),
    !visits?.error && loaded(audit, chain),
    h("div.toolbar", { key: "search" }, searchBox("Search by agent, file, gate or words")),
    section(
      "Visits",
      route().q ? found?.length : visits?.total,
      loaded(visits, (data) => entries(data, found)),
    ),
  ];
}

const search = memo((visits, query) =>
  visits.filter((each) => hasEveryWord(textsOf(each).join(" "), query)),
);

function textsOf(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(textsOf) : [];
}

function chain({ verdict, events, head, firstBad, problem, checkedAt }) {
  if (verdict === "fail") {
    const detail = `Event ${number(firstBad)} ${problem}. Trust only the ${count(events, "event")} before it.`;
    return notice("fail", h("strong", "The chain is broken"), h("p", detail));
  }
  const detail = [
    `${count(events, "event")}, each holding the hash of all before it. Head `,
    h("code", { title: head }, head.slice(0, 12)),
    ". Checked ",
    when(checkedAt),
  ];
  return events > 0 && notice("pass", h("strong", "The chain is intact"), h("p", detail));
}

function entries({ entries: visits, total }, found) {
  if (!visits.length) {
    return empty(
      "No visit has ended yet",
      "An agent leaves its briefing here when it departs, and the next one reads it on arrival.",
      'repotector depart --summary "What the next visitor should know"',
    );
  }
  const older =
    total > visits.length &&
    `These are the latest ${number(visits.length)}. Read older ones with repotector journal --limit ${total}.`;
  return h(
    "div.cards",
    limited("visits", found, 15, visit),
    !found.length && empty("No visit matches", "Try fewer words."),
    older && h("p.muted", older),
  );
}

function visit(each) {
  return h(
    "article.card.visit",
    { key: each.visit },
    byline(each, each.at, each.reason && badge("unknown", `ended because ${each.reason}`)),
    h(
      "div.evidence",
      h("div.verified", h("h4", "Verified by the machine"), verified(each)),
      h("div.declared", h("h4", "Declared by the agent, not verified"), declared(each)),
    ),
  );
}

function verified(each) {
  if (!each.evidence) return h("p.muted", "Nothing: this is a note from another clone.");
  const pack = each.evidence.machineVerified;
  const files = (name, paths) =>
    paths?.length > 0 && fileList(`${name} ${each.visit}`, paths, 4, each.branch);
  const regressions = pack.regressions?.map((found) => finding({ ...found, branch: each.branch }));
  const strayed = (name, paths) => paths.length > 0 && h("div.strayed", files(name, paths));
  return facts([
    ["Gates", [outcome(pack.verdict, pack.gates), regressions]],
    ["Trial merge", outcome(pack.mergeVerdict, pack.merge)],
    ["Weakened checks", pack.weakenedChecks?.join("; ")],
    ["Touched", files("touched", each.filesTouched) || h("span.muted", "Nothing")],
    ["Off its claims", strayed("off", pack.offClaim)],
    ["Forbidden", strayed("forbidden", pack.offForbidden)],
    ["Uncommitted", each.reason && files("unfinished", each.unfinished)],
    ["Unattributed", files("unattributed", each.unattributed)],
    ["Shared with", each.sharedWith.join(", ")],
    ["Checks passed", pack.checksPassed?.join(", ")],
    ["Contracts passed", pack.contractsPassed?.join(", ")],
    ["Not passed", [pack.checksNotPassed ?? [], pack.contractsNotPassed ?? []].flat().join(", ")],
    ["Not seen", each.incomplete.join("; ")],
  ]);
}

/** A headline reads "pass (why)". */
function outcome(verdict, headline) {
  const [, word, why] = headline.match(/^(.*?) \((.*)\)$/s) ?? [null, verdict, headline];
  return [badge(word === verdict && verdict, word), " ", why];
}

function declared(each) {
  const { goal, agentDeclared = [], criteriaWithoutReport = [] } = each.evidence ?? {};
  const criterion = (status, text, note) =>
    h("div", badge("", status), " ", text, note && h("span.muted", ` (${note})`));
  const criteria = [
    ...agentDeclared.map((report) => criterion(report.status, report.criterion, report.note)),
    ...criteriaWithoutReport.map((text) => criterion("no report", text)),
  ];
  return [
    each.summary ? h("blockquote", each.summary) : h("p.muted", "It left no summary."),
    facts([
      [goal ? "Mission" : "Purpose", goal || each.purpose],
      ["Criteria", criteria.length > 0 && h("div.files", criteria)],
      [
        "Touched",
        !each.evidence &&
          each.filesTouched.length > 0 &&
          fileList(`said ${each.visit}`, each.filesTouched, 4, each.branch),
      ],
    ]),
  ];
}
