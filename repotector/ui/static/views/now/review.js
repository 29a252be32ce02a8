// What `repotector review` says of the work, in its own words.

import { h } from "dom.js";
import { limited, loaded, section, withCode } from "parts.js";
import { panel } from "store.js";
import { sentence } from "words.js";

// The rest of the page shows these, with links.
const SHOWN_ELSEWHERE = /^(Mission|Gate|Warnings|Forbidden|Outside|Collisions|Protected)/;

export function review({ place = "", branch }) {
  return section("Review", null, loaded(panel("review", { place, branch }), summary));
}

function summary({ reason, sections }) {
  const part = ({ title, rows }) => [
    h("dt", title),
    h(
      "dd",
      limited(`review ${title}`, rows, 4, (row) => h("p", withCode(row))),
    ),
  ];
  const parts = sections.filter(({ title }) => !SHOWN_ELSEWHERE.test(title));
  return h(
    "div.card.story.review",
    h("strong", withCode(sentence(reason))),
    h("dl.facts", parts.map(part)),
  );
}
