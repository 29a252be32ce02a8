// What the pages behind Now's list have in common.

import { h } from "dom.js";
import { badge, withCode } from "parts.js";
import { link } from "route.js";
import { showPath } from "words.js";

/** The properties of a link to a page, which then takes the focus. */
export function opening(where) {
  return { href: link({ view: "now", ...where }), "data-opens": ".page-heading" };
}

/** Escape follows its link back, and the link that led here takes the focus. */
export function pageHeading(title, about, back = {}) {
  const href = link({ view: "now", ...back });
  const origin = `a[href="${CSS.escape(location.hash)}"]`;
  return h(
    "header.page-heading",
    { key: "page heading", tabindex: -1 },
    h("a", { href, "data-back": true, "data-opens": origin }, "← Now"),
    h("h1", title),
    h("p.muted", about),
  );
}

/** A finding in another worktree, where the map cannot lead. `href` may lead to its diff. */
export function placedFinding(each, href, mark, words = h("p", withCode(each.message))) {
  const place = [showPath(each.path), each.line > 0 && `:${each.line}`];
  return h(
    "div.finding",
    h(
      "div.row.spread",
      href ? h("a.path", { href }, place) : h("code.place", place),
      h("span.row", mark, badge("", each.gate)),
    ),
    words,
    each.fix && h("p.muted", withCode(`Fix: ${each.fix}`)),
  );
}
