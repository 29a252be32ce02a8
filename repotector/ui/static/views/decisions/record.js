// One record in full, or one gap.

import { h } from "dom.js";
import { badge, empty, facts, fileLink, notice, tile, withCode } from "parts.js";
import { here } from "route.js";
import { actions } from "views/decisions/actions.js";
import { editor, hasDraft } from "views/decisions/editor.js";
import { count, number, showPath } from "words.js";

const TONES = { confirmed: "pass", candidate: "accent", gap: "unknown" };

export function standing({ id, status, stale }) {
  return [
    badge(TONES[status], status),
    stale.length > 0 && badge("unknown", "stale"),
    hasDraft(id) && badge("unknown", "unsaved draft"),
  ];
}

/** `next` is the record to offer once this one has left the queue. */
export function detail(record, library, next) {
  const isGrave = ["high", "critical"].includes(record.severity);
  const marks = h("div.row.wrap", standing(record), isGrave && badge("fail", record.severity));
  const isEditing = hasDraft(record.id);
  const shown = () => (record.status === "gap" ? gap(record) : content(record));
  return h(
    "article.card.detail",
    { key: record.id, tabindex: -1, "aria-label": record.title },
    h("div.row.spread.wrap", marks, !isEditing && actions(record, library)),
    h("h3.title", record.title),
    onward(next),
    isEditing ? editor(record) : shown(),
  );
}

/** No other record takes the place of the selected one. */
export function missing(id, next) {
  const advice = `\`${showPath(id)}\` was closed, deleted or renamed, or is no decision.`;
  return h(
    "article.card.detail",
    { key: id, tabindex: -1 },
    empty("This record is not here", advice),
    onward(next),
  );
}

function onward(next) {
  const properties = next && { key: "next", href: here({ id: next.id }), "data-opens": ".detail" };
  return next && h("a", properties, `Next to review: ${next.title}`);
}

function gap({ who }) {
  const advice = `${who} looked for this and found no record. Answer it with \`repotector decisions add\`, then close the gap.`;
  return h("p.muted", withCode(advice));
}

function content(record) {
  const links = (ids) =>
    ids.length > 0 &&
    h(
      "div.files",
      ids.map((id) => h("a", { href: here({ id, q: null }) }, id)),
    );
  const list = (items, row) => items.length > 0 && h("div.files", items.map(row));
  const scope = record.scope.map((glob) => h("code.chip", showPath(glob)));
  return [
    [...record.stale, ...record.notes].map((text) => notice("unknown", text)),
    facts([
      ["Rule", record.rule.replace(/\.$/, "") !== record.title && prose(record.rule)],
      ["Why", prose(record.reason)],
      ["Consequences", prose(record.consequences)],
      [
        "Turned down",
        list(record.rejected, ({ option, why }) =>
          h("div", h("strong", option), why && `: ${why}`),
        ),
      ],
      [
        "Applies to",
        scope.length ? h("div.chips", scope) : `All of ${record.base || "the repository"}`,
      ],
      [
        "Evidence",
        list(record.evidence, ({ path, quote }) =>
          h("div", fileLink(path), h("blockquote", quote)),
        ),
      ],
      ["Supersedes", links(record.supersedes)],
      ["Superseded by", links(record.superseded_by)],
      ["Depends on", links(record.depends_on)],
      ["Related", links(record.related)],
      ["Recorded", [record.kind, record.date, record.author].filter(Boolean).join(" · ")],
      [
        "File",
        [
          h("code", showPath(record.path)),
          record.branch && ` on ${record.branch}; merge it to review it`,
        ],
      ],
    ]),
    usage(record),
  ];
}

function prose(text) {
  return text && h("div.prose", withCode(text));
}

function usage({ served, enforced, ratings }) {
  const mean = ratings.reduce((sum, score) => sum + score, 0) / ratings.length;
  return h(
    "div.tiles.usage",
    tile("Served", number(served), "to agents"),
    tile("Enforced", number(enforced), "warnings and refusals"),
    tile(
      "Rated helpful",
      ratings.length ? `${mean.toFixed(1)} / 10` : "–",
      count(ratings.length, "rating"),
    ),
  );
}
