import { h } from "dom.js";
import { focusWhenDrawn } from "keys.js";
import { age, empty, heading, limited, loaded, notice, searchBox, switcher } from "parts.js";
import { go, here, route, selected } from "route.js";
import { panel } from "store.js";
import { orphans } from "views/decisions/editor.js";
import { reviewQueue } from "views/decisions/queue.js";
import { detail, missing, standing } from "views/decisions/record.js";
import { count, hasEveryWord, number, showPath } from "words.js";

const KINDS = ["decision", "convention", "gotcha"];

export function decisions() {
  const data = panel("records");
  return [
    heading("Decisions", "What was chosen, what was turned down, and why.", age(data)),
    loaded(data, library),
  ];
}

function library(data) {
  const unsaved = orphans(data.records);
  const queue = [...unsaved, ...reviewQueue(data)];
  const unread = limited("problems", data.problems, 3, ({ path, message }) =>
    notice("unknown", h("code", showPath(path)), " ", message),
  );
  if (!data.records.length && !queue.length && !route().id) return [unread, nothingRecorded()];
  const inForce = data.records.filter((record) => record.status === "confirmed");
  const shelves = new Map([
    ["review", ["To review", queue]],
    ["force", ["In force", inForce]],
    ["all", ["All", [...unsaved, ...data.records]]],
  ]);
  const { kind, q: query = "", id: linked } = route();
  const usual = queue.some(({ id }) => id === (linked ?? id)) ? "review" : "all";
  const shelf = shelves.has(selected("shelf", usual)) ? route().shelf : usual;
  const rows = shelves.get(shelf)[1].filter((each) => matches(each, kind, query));
  const id = selected("id", rows[0]?.id);
  const chosen = [...queue, ...data.records].find((each) => each.id === id);
  const next = shelf === "review" && rows.find((each) => each.id !== id);
  const choices = [...shelves].map(([name, [label, { length }]]) => [
    [label, h("span.total", number(length))],
    here({ shelf: name, id: null }),
    name === shelf,
  ]);
  const openFirst = ({ key }) => {
    if (key === "Enter" && rows[0]) open(rows[0].id);
  };
  const elsewhere = shelf === "all" ? [] : data.records.filter((r) => matches(r, kind, query));
  return [
    unread,
    h(
      "div.toolbar",
      { key: "toolbar" },
      switcher("Which records", choices),
      kinds(kind),
      searchBox("Search decisions", openFirst),
    ),
    h(
      "div.library",
      { key: "library" },
      h(
        "div.card.list",
        { key: "list" },
        limited(`records ${shelf}`, rows, 50, (each) => row(each, each.id === id)),
        !rows.length && nothingHere(shelf, kind || query),
        query && inAll(elsewhere.filter((each) => !rows.includes(each))),
      ),
      id && (chosen ? detail(chosen, data, !rows.includes(chosen) && next) : missing(id, next)),
    ),
  ];
}

function open(id) {
  go({ id });
  focusWhenDrawn(".detail");
}

function matches(record, kind, query) {
  const { id, title, rule, reason, scope = [], keywords = [], rejected = [] } = record;
  const options = rejected.map((each) => each.option);
  const words = [id, title, rule, reason, ...scope, ...keywords, ...options];
  return (!kind || record.kind === kind) && hasEveryWord(words.join(" "), query);
}

function kinds(chosen) {
  const option = (value, label) =>
    h("option", { value, selected: value === (chosen ?? "") }, label);
  const onchange = (event) => go({ kind: event.target.value, id: null });
  const options = [option("", "Every kind"), KINDS.map((kind) => option(kind, `Only ${kind}s`))];
  return h("select", { "aria-label": "Kind", onchange }, options);
}

function row(record, isChosen) {
  const { id } = record;
  const served = record.served > 0 && ` · served ${count(record.served, "time")}`;
  const use = record.who ? `from ${record.who}` : [record.kind, served];
  return h(
    "a.record",
    {
      key: record.path ?? id,
      href: here({ id }),
      "aria-current": isChosen,
      "data-opens": ".detail",
    },
    h("strong", record.title),
    h("span.row.wrap", standing(record), h("span.muted", use)),
  );
}

function inAll({ length }) {
  const label = `${count(length, "more match", "more matches")} under All`;
  return length > 0 && h("a.elsewhere", { href: here({ shelf: "all" }) }, label);
}

function nothingHere(shelf, isFiltered) {
  if (isFiltered) return empty("Nothing matches", "Try fewer words, another kind, or All.");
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
