// Each way of colouring the map gives `marks` by path, and a legend of `[colour, strength, label]`.

import { hueOf, visitorName } from "parts.js";
import { memo } from "store.js";
import { count } from "words.js";

const mark = (colour, strength, note) => ({ colour, strength, note });

export const byClaims = memo(({ holders }) => {
  const active = holders.filter(({ claimed, touched }) => claimed.length + touched.length);
  const marks = new Map();
  for (const holder of active) {
    const claim = mark(hueOf(holder), 0.36, `claimed by ${visitorName(holder)}`);
    for (const path of holder.claimed) marks.set(path, claim);
  }
  const touches = active.flatMap((holder) => holder.touched.map((path) => ({ path, holder })));
  const legend = new Map(active.map((holder) => [visitorName(holder), hueOf(holder)]));
  for (const [path, same] of Map.groupBy(touches, (touch) => touch.path)) {
    const names = same.map(({ holder }) => visitorName(holder)).join(" and ");
    const colour = same.length > 1 ? "--fail" : hueOf(same[0].holder);
    marks.set(path, mark(colour, 0.9, `touched by ${names}`));
    if (same.length > 1) legend.set("Several", colour);
  }
  const remark = marks.size ? "Pale: claimed. Solid: touched" : "Nobody holds a claim";
  return { marks, legend: [...legend].map(([label, colour]) => [colour, 0.9, label]), remark };
});

export const byDebt = memo(({ debt, warnings, regressions }) => {
  const marks = new Map();
  const kinds = [
    [debt, "--heat", "known finding"],
    [warnings, "--heat", "warning"],
    [regressions, "--fail", "regression"],
  ];
  for (const [findings, colour, noun] of kinds) {
    for (const [path, { length }] of Map.groupBy(findings, (each) => each.path)) {
      const strength = colour === "--fail" ? 1 : Math.min(0.7, 0.35 + 0.1 * length);
      marks.set(path, {
        ...mark(colour, strength, count(length, noun)),
        isPinned: findings === regressions,
      });
    }
  }
  const legend = [
    ["--heat", 0.6, "Debt or warning"],
    ["--fail", 1, "Regression"],
  ];
  return { marks, legend, remark: !marks.size && "The gates find nothing" };
});

export const byChurn = memo(({ changes, commits, shallow }) => {
  const most = changes.reduce((top, [, times]) => Math.max(top, times), 1);
  const heat = (times) => 0.14 + 0.86 * (Math.log(times) / Math.log(most + 1)) ** 1.5;
  const marks = new Map(
    changes.map(([path, times]) => [path, mark("--heat", heat(times), count(times, "commit"))]),
  );
  const legend = commits
    ? [
        ["--heat", 0.15, "Seldom changed"],
        ["--heat", 1, "Often"],
      ]
    : [];
  const remark = commits ? `In ${count(commits, "recent commit")}` : "No history to read";
  return { marks, legend, remark: remark + (shallow ? " (a shallow clone)" : "") };
});

export const byImpact = memo((path, { dependents, tests = [] }) => {
  const marks = new Map();
  for (const { path: each, distance } of dependents) {
    const note = distance === 1 ? "imports it" : `${distance} imports away`;
    marks.set(each, mark("--accent", distance === 1 ? 0.85 : distance === 2 ? 0.45 : 0.28, note));
  }
  for (const test of tests) marks.set(test.path, mark("--pass", 0.42, `test: ${test.why}`));
  marks.set(path, mark("--text", 1, "selected"));
  const legend = [
    ["--text", 1, "Selected"],
    ["--accent", 0.85, "Imports it"],
    ["--accent", 0.3, "Further away"],
    ["--pass", 0.42, "Tests"],
  ];
  return { marks, legend };
});
