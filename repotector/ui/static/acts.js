// What a person does: one act at a time, on what they saw, with its outcome always in sight.

import { h } from "dom.js";
import { icon } from "icons.js";
import { failure, notice, withCode } from "parts.js";
import { isCutOff } from "server.js";
import { copy, edit, predatesEdit, redraw } from "store.js";

let told = null;
let isBusy = false;

/**
 * Sends the edit `name`, and gives whether it was done. `given` holds the version that was shown.
 * `says(result)` words the success, and `undo(result)` may give the arguments of an act that
 * takes it back.
 */
export async function act(name, given, { says, undo }) {
  isBusy = true;
  redraw();
  const result = await edit(name, given);
  isBusy = false;
  tell(result.error ? result : { text: says(result), undo: undo?.(result) });
  return !result.error;
}

/**
 * A button for an act. `from` is the answer of `panel` that it is drawn from: after any act, the
 * button waits until that is up to date. A copy has no such buttons.
 */
export function actButton(label, onclick, { from, ...properties } = {}) {
  const mustWait = isBusy || isCutOff() || predatesEdit(from);
  // The second half of a double click may land on a button that has only just appeared.
  const guarded = (event) => mustWait || event.detail > 1 || onclick(event);
  const own = { type: "button", "aria-disabled": mustWait, onclick: guarded };
  return !copy && h("button", { key: label, ...properties, ...own }, label);
}

/** Shows `{text}` as a success or `{error, hint}` as a refusal. Null clears it. */
export function tell(message) {
  told = message;
  redraw();
  // The message takes room, which may push the button that was pressed out of sight.
  setTimeout(() =>
    document.querySelector("main button:focus")?.scrollIntoView({ block: "nearest" }),
  );
}

export function outcome() {
  const close = { key: "close", "aria-label": "Dismiss", onclick: () => tell(null) };
  return h(
    "div.outcome",
    { key: "outcome", role: "status" },
    told && [
      told.error ? failure(told, "Not done: ") : notice("pass", withCode(told.text)),
      told.undo && actButton("Undo", () => act(...told.undo)),
      h("button.plain", close, icon("fail")),
    ],
  );
}
