// The frame around the five views.

import { outcome } from "acts.js";
import { h, render } from "dom.js";
import { isAnyAtRisk } from "drafts.js";
import { icon } from "icons.js";
import { keepingFocus, listenToKeys } from "keys.js";
import { failure, notice, withCode } from "parts.js";
import { link, route } from "route.js";
import { isCutOff, secondsOfSilence } from "server.js";
import { recall, remember } from "storage.js";
import { copy, isUpdating, panel, redraw, start } from "store.js";
import { decisions } from "views/decisions/view.js";
import { gates } from "views/gates.js";
import { journal } from "views/journal.js";
import { map } from "views/map/view.js";
import { now } from "views/now/view.js";
import { capitalized, duration, moment } from "words.js";

const VIEWS = new Map(Object.entries({ now, map, gates, decisions, journal }));
const CLOCK_MS = 30_000;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function draw() {
  const view = VIEWS.has(route().view) ? route().view : "now";
  const about = panel("about") ?? {};
  document.title = [capitalized(view), about.name, "Repotector"].filter(Boolean).join(" · ");
  // The view comes first, since the sidebar reports on the panels that it asks for.
  const main = h("main", { key: view, class: view, tabindex: -1 }, content(view));
  const skip = { key: "skip", onclick: () => document.querySelector("main").focus() };
  keepingFocus(() =>
    render(document.getElementById("room"), [
      h("button.skip", skip, "Skip to content"),
      sidebar(view, about),
      h("div.stage", { key: "stage" }, isCutOff() && cutOff(), main, outcome()),
    ]),
  );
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
    { key: "sidebar", "aria-label": "Control room" },
    h("div.brand", logo, "Repotector"),
    h("div.repository", h("strong", name), branch && h("span.muted.row", icon("branch"), branch)),
    h("nav", { "aria-label": "Views" }, [...VIEWS.keys()].map(entry)),
    h("footer.row.spread", status(), h("button.plain", themes, icon("theme"))),
  );
}

function status() {
  if (copy) return h("span.muted", "Read-only copy", h("br"), moment(copy.at));
  const working = isUpdating() ? ["unknown", "Updating"] : ["pass", "Live"];
  const [tone, label] = isCutOff() ? ["fail", "Cut off"] : working;
  return h("span.muted.row.status", h("span.dot", { class: tone }), label);
}

function cutOff() {
  const advice =
    "What you see may be out of date. If `repotector ui` has stopped, run it again and open its new link.";
  const silence = duration(secondsOfSilence());
  const title = h("strong", "The server does not answer");
  const since = h("span", { "aria-hidden": true }, ` (for ${silence})`);
  return h(
    "div.cut-off",
    { key: "cut off", role: "alert" },
    notice("fail", title, since, h("p", withCode(advice))),
  );
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : prefersDark.matches;
  dataset.theme = isDark ? "light" : "dark";
  remember("theme", dataset.theme);
  redraw();
}

if (recall("theme")) document.documentElement.dataset.theme = recall("theme");
addEventListener("beforeunload", (event) => isAnyAtRisk() && event.preventDefault());
for (const event of ["hashchange", "resize"]) addEventListener(event, redraw);
prefersDark.addEventListener("change", redraw);
setInterval(redraw, CLOCK_MS);
listenToKeys([...VIEWS.keys()]);
start(draw);
