import { h } from "dom.js";
import {
  age,
  badge,
  empty,
  failure,
  fileLink,
  finding,
  heading,
  limited,
  loaded,
  notice,
  section,
  tile,
  withCode,
} from "parts.js";
import { here, route } from "route.js";
import { panel } from "store.js";
import { count, number } from "words.js";

const VERDICTS = { pass: "Pass", fail: "Fail", unknown: "Could not tell" };
const COMMIT = {
  pass: "the gates allow a commit",
  fail: "a commit would be refused",
  unknown: "of what a commit would record",
};

export function gates() {
  const data = panel("gates");
  const about = "The files on disk, and what is staged. Only what a change introduces can fail.";
  return [heading("Gates", about, age(data)), loaded(data, report)];
}

function report(data) {
  const { verdict, regressions, warnings, debt, paid, baseline, staged } = data;
  const since = baseline.commit
    ? `since the baseline at ${baseline.commit.slice(0, 7)}`
    : "no baseline";
  const optional = (title, findings) =>
    findings.length > 0 && section(title, findings.length, list(title, findings));
  return [
    h(
      "div.tiles",
      tile("On disk", VERDICTS[verdict], `on ${count(data.files, "file")}`, { tone: verdict }),
      staged &&
        tile("Staged", VERDICTS[staged.verdict], COMMIT[staged.verdict], { tone: staged.verdict }),
      tile("Regressions", number(regressions.length), `and ${count(warnings.length, "warning")}`),
      tile("Remaining debt", number(debt.length), "which never blocks"),
      tile("Debt paid", number(paid.length), since, { tone: paid.length > 0 && "pass" }),
    ),
    data.notes.map((note) => notice("unknown", note)),
    staged && onlyStaged(staged, data),
    section(
      "Regressions",
      regressions.length,
      regressions.length ? blocking(regressions) : clear(verdict),
    ),
    optional("Could not tell", data.unsure),
    optional("Warnings", warnings),
    h(
      "div.columns",
      section("Remaining debt", debt.length, remaining(debt)),
      section("Debt paid", paid.length, payments(paid, baseline)),
    ),
    optional("Not looked at", data.skipped),
  ];
}

/** What would stop a commit, although the files on disk no longer show it. */
function onlyStaged(staged, onDisk) {
  if (staged.error) return section("Staged", null, failure(staged));
  const shown = new Set([...onDisk.regressions, ...onDisk.unsure].map(({ id }) => id));
  const found = [...staged.regressions, ...staged.unsure].filter(({ id }) => !shown.has(id));
  const advice = "The files on disk do not have these. Stage them again with `git add`.";
  return (
    found.length > 0 &&
    section(
      "Only in what is staged",
      found.length,
      list("staged", found),
      h("p.muted.aside", withCode(advice)),
    )
  );
}

function list(name, findings, mark = () => null) {
  return h(
    "div.card.rows",
    limited(name, findings, 8, (each) => finding(each, mark(each))),
  );
}

function blocking(regressions) {
  return [
    list("regressions", regressions, (each) => h("code.muted", each.id)),
    h(
      "p.muted.aside",
      withCode('To waive one, give its id and a reason: `repotector accept ID --why "…"`'),
    ),
  ];
}

function clear(verdict) {
  if (verdict === "pass")
    return notice("pass", "Nothing on disk is worse than the baseline or the last commit.");
  return notice("unknown", "None was found, but a gate could not finish.");
}

function remaining(debt) {
  if (!debt.length) return empty("No debt", "The gates find nothing old in this repository.");
  const byGate = Map.groupBy(debt, (each) => each.gate);
  const chosen = byGate.has(route().gate) ? route().gate : "";
  const chip = (gate, label, findings) =>
    h(
      "a.chip",
      { href: here({ gate }), "aria-current": gate === chosen },
      label,
      h("span.total", number(findings.length)),
    );
  const filters = [
    chip("", "All", debt),
    [...byGate].map(([gate, each]) => chip(gate, gate, each)),
  ];
  const row = (each) => finding({ ...each, fix: "" });
  return h(
    "div.card.rows",
    byGate.size > 1 && h("nav.chips", { "aria-label": "Gate" }, filters),
    limited(`debt ${chosen}`, byGate.get(chosen) ?? debt, 10, row),
  );
}

function payments(paid, baseline) {
  if (!paid.length) {
    const advice = baseline.findings
      ? "Mend a finding of the remaining debt, and it is listed here. Once committed, it cannot come back."
      : "The baseline holds no debt to pay.";
    return empty("Nothing paid yet", advice);
  }
  const progress = h(
    "div.progress",
    h("span", `${number(paid.length)} of ${count(baseline.findings, "finding")} in the baseline`),
    h("progress", { max: baseline.findings, value: paid.length, "aria-label": "Debt paid" }),
  );
  return h("div.card.rows", progress, limited("paid", paid, 10, payment));
}

function payment({ path, gate, rule, lines, linesBefore }) {
  const shrunk = linesBefore && `From ${number(linesBefore)} lines to ${number(lines ?? 0)}`;
  return h(
    "div.finding",
    h("div.row.spread", fileLink(path), badge("pass", gate)),
    h("p.muted", lines === null ? "The file is gone" : shrunk || `No longer breaks ${rule}`),
  );
}
