// The pieces that every view is made of.

import { h } from "dom.js";
import { icon } from "icons.js";
import { link, route, stay } from "route.js";
import { isCutOff } from "server.js";
import { lagOf, redraw } from "store.js";
import { ago, capitalized, duration, moment, number, sentence, showPath } from "words.js";

const PAGE = 100;
const HUES = 6;
const shown = new Map();
const hues = new Map();

export function heading(title, about, ...tools) {
  return h("header.heading", h("div", h("h1", title), h("p.muted", about)), h("div.row", tools));
}

/** If some content comes from `loaded`, the title says how old it is whenever it is not live. */
export function section(title, total, ...content) {
  const badge = total != null && h("span.total", number(total));
  const answers = content.map((each) => each?.answer);
  return h("section", { "aria-label": title }, h("h2", title, badge, age(...answers)), content);
}

/** `show(data)` once it is here. An error is never shown as an empty result. */
export function loaded(data, show) {
  if (!data) return reading();
  return Object.assign([data.error ? failure(data) : show(data)], { answer: data });
}

function reading() {
  if (isCutOff()) return notice("unknown", "This could not be read: the server does not answer.");
  const patience = h("p", "The first look at a large repository can take a minute.");
  return h("div.loading", { role: "status" }, "Reading…", patience);
}

/** A mark for answers of `panel`, if any is not live. */
export function age(...answers) {
  const seconds = lagOf(answers);
  if (seconds === null) return null;
  const [tone, state] = isCutOff() ? ["fail", "Cut off"] : ["unknown", "Updating"];
  return h("span.age", { class: tone }, h("span.dot"), `${state} · ${duration(seconds)} old`);
}

export function failure({ error, hint }, lead = "Could not tell: ") {
  return notice(
    "unknown",
    h("strong", withCode(error.startsWith("could not") ? capitalized(error) : lead + error)),
    hint && h("p", withCode(sentence(hint))),
  );
}

export function notice(tone, ...content) {
  const mark = icon(tone === "pass" ? "pass" : "notice");
  return h("div.notice", { class: tone }, mark, h("div", content));
}

export function empty(title, advice, command) {
  return h(
    "div.empty",
    h("h3", title),
    h("p", withCode(advice)),
    command && h("pre", { tabindex: 0 }, command),
  );
}

export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", part) : part));
}

export function badge(tone, ...content) {
  return h("span.badge", { class: tone }, content);
}

export function tile(label, value, note, { tone, href } = {}) {
  const figure = h("span.figure", { class: tone }, value);
  return h(
    href ? "a.tile" : "div.tile",
    { href },
    h("span.label", label),
    figure,
    h("span.muted", note),
  );
}

/** `branch` says whose version of the file is meant, if not this worktree's. */
export function fileLink(path, line, branch) {
  const href = link({ view: "map", file: path, line: line > 0 && String(line), branch });
  return h("a.path", { href, title: showPath(path) }, showPath(path), line > 0 && `:${line}`);
}

export function when(iso) {
  return h("time.muted", { datetime: iso, title: moment(iso) }, ago(iso));
}

/** Several agents often share a name, and their branches tell them apart. */
export function visitorName({ who, branch }) {
  return branch ? `${who} on ${branch}` : who;
}

/** A visitor keeps one colour in every view. */
export function hueOf(visitor) {
  const name = visitorName(visitor);
  if (!hues.has(name)) hues.set(name, `--visitor-${hues.size % HUES}`);
  return hues.get(name);
}

export function byline(visitor, time, mark) {
  const { who, model, visit, branch, host } = visitor;
  const about = [model, visit ? `visit ${visit}` : ".psx lease", host];
  return h(
    "header.row.byline",
    h("span.avatar", { "--hue": `var(${hueOf(visitor)})`, "aria-hidden": true }, [...who][0]),
    h("div.grow", h("h3", who), h("span.muted", about.filter(Boolean).join(" · "))),
    mark,
    branch && badge("", icon("branch"), branch),
    time && when(time),
  );
}

export function swatch(colour, strength, label) {
  const patch = h("span.swatch", { "--hue": `var(${colour})`, "--strength": strength });
  return h("span.row", patch, label);
}

/** The first rows of a list, and a button for more. `name` tells it from other lists. */
export function limited(name, items, first, row) {
  const most = shown.get(name) ?? first;
  const onclick = () => {
    shown.set(name, most + PAGE);
    redraw();
  };
  const label = `Show more (${number(most)} of ${number(items.length)})`;
  return [
    items.slice(0, most).map(row),
    items.length > most && h("button.more", { onclick }, label),
  ];
}

export function fileList(name, paths, first = 4, branch = "") {
  return h(
    "div.files",
    limited(name, paths, first, (path) => fileLink(path, 0, branch)),
  );
}

/** Each row is a term and its content. Those without content are left out. */
export function facts(rows) {
  return h(
    "dl.facts",
    rows.map(([term, content]) => content && [h("dt", term), h("dd", content)]),
  );
}

/** `choices` are `[label, href, isChosen]`. */
export function switcher(label, choices) {
  const choice = ([text, href, isChosen]) => h("a", { href, "aria-current": isChosen }, text);
  return h("nav.switcher", { "aria-label": label }, choices.map(choice));
}

/** Its text is `q` in the address, so a reload keeps it and a link from elsewhere starts without. */
export function searchBox(label, onkeydown) {
  const oninput = (event) => {
    stay({ q: event.target.value });
    redraw();
  };
  const properties = {
    type: "search",
    placeholder: label,
    "aria-label": label,
    spellcheck: "false",
  };
  const input = h("input", { ...properties, value: route().q ?? "", oninput, onkeydown });
  return h("label.search", icon("search"), input, h("kbd", "/"));
}

export function finding(each, mark, words = h("p", withCode(each.message))) {
  return h(
    "div.finding",
    h(
      "div.row.spread.wrap",
      fileLink(each.path, each.line, each.branch),
      h("span.row", mark, each.gate && badge("", each.gate)),
    ),
    words,
    each.fix && h("p.muted", withCode(`Fix: ${each.fix}`)),
  );
}
