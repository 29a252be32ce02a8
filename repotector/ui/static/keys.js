// Digits switch views, `/` searches, Escape steps back, and the arrows move within a list.

import { link } from "route.js";
import { redraw } from "store.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1 };
let awaited = null;

export function listenToKeys(views) {
  addEventListener("click", ({ target }) => {
    const selector = target.closest("[data-opens]")?.dataset.opens;
    if (selector) focusWhenDrawn(selector);
  });
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    const { key, target } = event;
    if (target.matches("textarea, select")) return;
    const isTyping = target.matches("input");
    if (key in STEPS) step(event, isTyping);
    else if (key === "Escape" && isTyping) target.blur();
    else if (isTyping) return;
    else if (key === "Escape") stepBack(event);
    else if (key === "/") focus(event, document.querySelector("input[type=search]"));
    else if (views[Number(key) - 1]) location.hash = link({ view: views[Number(key) - 1] });
  });
}

/** A link with `data-opens` hands the focus to what it opens, so that its buttons come next. */
export function focusWhenDrawn(selector) {
  // By then the link has been followed.
  setTimeout(() => {
    awaited = selector;
    redraw();
  });
}

/** Closes what is open, or else goes back to the row that opened it. */
function stepBack(event) {
  const back = document.querySelector("[data-back]");
  const row = (state) => document.querySelector(`.list [data-opens]${state}`);
  if (back) back.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  else focus(event, row("[aria-current=true]") ?? row(""));
}

/** Runs `change`. If that removes the focused element, the nearest one around it takes the focus. */
export function keepingFocus(change) {
  const trail = [];
  for (let node = document.activeElement; node?.described; node = node.parentElement) {
    trail.push(node);
  }
  change();
  if (awaited) document.querySelector(awaited)?.focus();
  awaited = null;
  if (!trail.length || document.activeElement !== document.body) return;
  const heir =
    trail.find((node) => node.isConnected && node.closest("main, aside")) ??
    document.querySelector("main");
  if (heir.tabIndex < 0) heir.tabIndex = -1;
  heir.focus({ preventScroll: true });
}

function step(event, isTyping) {
  const list = isTyping ? document.querySelector(".list") : event.target.closest(".list");
  const rows = [...(list?.querySelectorAll("a, button") ?? [])];
  focus(event, rows[rows.indexOf(event.target) + STEPS[event.key]]);
}

function focus(event, element) {
  if (!element) return;
  event.preventDefault();
  element.focus();
}
