import { h } from "dom.js";
import { empty, heading, limited, loaded, notice, searchBox, switcher } from "parts.js";
import { go, here, route } from "route.js";
import { panel } from "store.js";
import { reviewQueue } from "views/decisions/queue.js";
import { detail, standing } from "views/decisions/record.js";
import { count, hasEveryWord, number, showPath } from "words.js";

const KINDS = ["decision", "convention", "gotcha"];
const search = { query: "" };

export function decisions() {
  return [
    heading("Decisions", "What was chosen, what was turned down, and why."),
    loaded(panel("records"), library),
  ];
}

function library(data) {
  const queue = reviewQueue(data);
  const unread = limited("problems", data.problems, 3, ({ path, message }) =>
    notice("unknown", h("code", showPath(path)), " ", message),
  );
  if (!data.records.length && !queue.length) return [unread, nothingRecorded()];
  const inForce = data.records.filter((record) => record.status === "confirmed");
  const shelves = new Map([
    ["review", ["To review", queue]],
    ["force", ["In force", inForce]],
    ["all", ["All", data.records]],
  ]);
  const place = route();
  const isReviewing = !search.query && queue.some(({ id }) => id === (place.id ?? id));
  const shelf = shelves.has(place.shelf) ? place.shelf : isReviewing ? "review" : "all";
  const rows = shelves.get(shelf)[1].filter((each) => matches(each, place.kind));
  const named = (search.query ? rows : [...queue, ...data.records]).find(
    ({ id }) => id === place.id,
  );
  const chosen = named ?? rows[0];
  const choices = [...shelves].map(([name, [label, { length }]]) => [
    [label, h("span.total", number(length))],
    here({ shelf: name, id: null }),
    name === shelf,
  ]);
  return [
    unread,
    h(
      "div.toolbar",
      switcher("Which records", choices),
      kinds(place.kind),
      searchBox("Search decisions", search),
    ),
    h(
      "div.library",
      h(
        "div.card.list",
        limited(`records ${shelf}`, rows, 50, (each) => row(each, each.id === chosen.id)),
        !rows.length && nothingHere(shelf, place.kind),
      ),
      chosen && detail(chosen),
    ),
  ];
}

function matches(record, kind) {
  const { id, title, rule, reason, scope = [], keywords = [], rejected = [] } = record;
  const words = [
    id,
    title,
    rule,
    reason,
    ...scope,
    ...keywords,
    ...rejected.map((each) => each.option),
  ];
  return (!kind || record.kind === kind) && hasEveryWord(words.join(" "), search.query);
}

function kinds(chosen) {
  const option = (value, label) =>
    h("option", { value, selected: value === (chosen ?? "") }, label);
  const onchange = (event) => go({ kind: event.target.value, id: null });
  const options = [option("", "Every kind"), KINDS.map((kind) => option(kind, `Only ${kind}s`))];
  return h("select", { "aria-label": "Kind", onchange }, options);
}

function row(record, isChosen) {
  const served = record.served > 0 && ` · served ${count(record.served, "time")}`;
  const use = record.who ? `from ${record.who}` : [record.kind, served];
  return h(
    "a.record",
    { href: here({ id: record.id }), "aria-current": isChosen },
    h("strong", record.title),
    h("span.row", standing(record), h("span.muted", use)),
  );
}

function nothingHere(shelf, kind) {
  if (search.query || kind)
    return empty("Nothing matches", "Try fewer words, another kind, or All.");
  if (shelf === "review")
    return empty("All reviewed", "What agents propose will wait here for you.");
  return empty("Nothing is in force", "Promote a candidate, and the gates will hold agents to it.");
}

function nothingRecorded() {
  return empty(
    "No decisions yet",
    "Agents record them as they work, and existing ADRs are read where they are. To mine some from comments and history:",
    "repotector decisions suggest",
  );
}
