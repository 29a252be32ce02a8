// The lines that a link points to, also in a file that only another worktree has.

import { h } from "dom.js";
import { badge, finding, limited, loaded, notice, section } from "parts.js";
import { link } from "route.js";
import { copy, panel } from "store.js";
import { showPath } from "words.js";

/** The answer about the file, line and branch in the address. A copy holds no source. */
export function excerptsOf({ file, line = "", branch = "" }) {
  return copy ? { places: [] } : panel("excerpts", { path: file, line, branch });
}

export function excerpts(answer, line) {
  return loaded(answer, ({ places }) => places.map((place) => excerpt(place, Number(line))));
}

function excerpt({ branch, folder, isHere, lines }, wanted) {
  const row = ([number, text]) =>
    h(number === wanted ? "mark" : "span", `${String(number).padStart(4)}  ${text}\n`);
  const place = [folder && `In the worktree ${showPath(folder)}`, branch && `on ${branch}`];
  return h(
    "figure.excerpt",
    !isHere && h("figcaption.muted", place.filter(Boolean).join(", ")),
    lines.length > 0 && h("pre", lines.map(row)),
  );
}

/** What is known of a path that the map does not have. */
export function offTheMap(place) {
  const { file, line } = place;
  const answer = excerptsOf(place);
  const holders = panel("claims")?.holders?.filter((each) => each.touched.includes(file)) ?? [];
  const review = ({ visit, who }) =>
    visit && h("a", { href: link({ view: "now", agent: visit, file }) }, `See the work of ${who}`);
  const isNowhere = !copy && answer?.places?.length === 0;
  return [
    notice("quiet", isNowhere ? "No worktree has this file." : "It is not on this worktree's map."),
    excerpts(answer, line),
    holders.map(review),
  ];
}

/** What the gates say of one file, the new findings first. */
export function findingsIn(path) {
  const gates = panel("gates");
  const kinds = [
    [gates?.regressions, badge("fail", "new")],
    [gates?.warnings, badge("unknown", "warning")],
    [gates?.debt, badge("", "debt")],
  ];
  const rows = kinds.flatMap(([findings = [], mark]) =>
    findings.filter((each) => each.path === path).map((each) => [{ ...each, fix: "" }, mark]),
  );
  const list = () => limited(`findings ${path}`, rows, 3, (row) => finding(...row));
  return rows.length > 0 && section("Findings", rows.length, loaded(gates, list));
}
