// The frame around the five views.

import { h, render } from "dom.js";
import { icon } from "icons.js";
import { listenToKeys } from "keys.js";
import { failure, notice, withCode } from "parts.js";
import { link, route } from "route.js";
import { connection, copy, panel, redraw, start } from "store.js";
import { decisions } from "views/decisions/view.js";
import { gates } from "views/gates.js";
import { journal } from "views/journal.js";
import { map } from "views/map/view.js";
import { now } from "views/now/view.js";
import { capitalized, moment } from "words.js";

const VIEWS = new Map(Object.entries({ now, map, gates, decisions, journal }));
const CLOCK_MS = 30_000;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function draw() {
  const view = VIEWS.has(route().view) ? route().view : "now";
  const about = panel("about") ?? {};
  document.title = [capitalized(view), about.name, "Repotector"].filter(Boolean).join(" · ");
  render(document.getElementById("room"), [
    h("button.skip", { onclick: () => document.querySelector("main").focus() }, "Skip to content"),
    sidebar(view, about),
    h("main", { key: view, class: view, tabindex: -1 }, connection.isLost && lost(), content(view)),
  ]);
}

/** A view that fails must not leave its last picture standing, as if it were still true. */
function content(view) {
  try {
    return VIEWS.get(view)();
  } catch (error) {
    reportError(error);
    return failure({ error: `a fault in this page: ${error.message}`, hint: "please report it" });
  }
}

function sidebar(current, { name, branch }) {
  const entry = (view, index) =>
    h(
      "a",
      { href: link({ view }), "aria-current": view === current && "page" },
      icon(view),
      capitalized(view),
      h("kbd", { "aria-hidden": true }, index + 1),
    );
  const logo = h("img", { src: document.querySelector("link[rel=icon]").href, alt: "" });
  const themes = { onclick: switchTheme, "aria-label": "Switch between light and dark" };
  return h(
    "aside.sidebar",
    h("div.brand", logo, "Repotector"),
    h("div.repository", h("strong", name), branch && h("span.muted.row", icon("branch"), branch)),
    h("nav", { "aria-label": "Views" }, [...VIEWS.keys()].map(entry)),
    h("footer.row.spread", status(), h("button.plain", themes, icon("theme"))),
  );
}

function status() {
  if (copy) return h("span.muted", "Read-only copy", h("br"), moment(copy.at));
  const [tone, label] = connection.isLost ? ["fail", "Disconnected"] : ["pass", "Live"];
  return h("span.muted.row", { role: "status" }, h("span.dot", { class: tone }), label);
}

function lost() {
  const advice = "What you see may be out of date. Run `repotector ui`, and open its new link.";
  return notice("fail", h("strong", "The server has stopped"), h("p", withCode(advice)));
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : prefersDark.matches;
  dataset.theme = isDark ? "light" : "dark";
  redraw();
}

for (const event of ["hashchange", "resize"]) addEventListener(event, redraw);
prefersDark.addEventListener("change", redraw);
setInterval(redraw, CLOCK_MS);
listenToKeys([...VIEWS.keys()]);
start(draw);
