// What a person does to a record. Each is an edit in the working tree, and commits nothing.

import { h } from "dom.js";
import { icon } from "icons.js";
import { failure, notice } from "parts.js";
import { go, route } from "route.js";
import { ask, copy, edit, redraw } from "store.js";
import { sentence, showPath } from "words.js";

const drafts = new Map();
let last = null;
let isBusy = false;

export function outcome() {
  const close = h(
    "button.plain",
    { "aria-label": "Dismiss", onclick: () => tell(null) },
    icon("fail"),
  );
  return h(
    "div.outcome",
    { key: "outcome", role: "status" },
    last && [last.error ? failure(last, "Not done: ") : success(last), close],
  );
}

function tell(result) {
  last = result;
  redraw();
}

function success({ action, records: [record] }) {
  if (!record) return notice("pass", h("strong", "The gap is closed."));
  const file = h("code", showPath(record.path));
  return notice(
    "pass",
    h("strong", sentence(action)),
    " ",
    file,
    " is in your working tree. Commit it to share it.",
  );
}

export function actions(record) {
  if (copy || drafts.has(record.id)) return null;
  const { id, status, version } = record;
  const act = (name, more) => () => perform(record, name, more);
  if (status === "gap") return button("Close the gap", act("reject"));
  return (
    record.editable &&
    h(
      "div.row",
      button("Edit", () => open(id)),
      status === "candidate" && button("Reject", act("reject")),
      status === "confirmed" &&
        button(
          "Retire",
          () =>
            confirm(`Retire “${record.title}”? It will no longer bind.`) &&
            perform(record, "retire"),
        ),
      ["candidate", "rejected"].includes(status) &&
        button("Promote", act("promote", { version }), "primary"),
    )
  );
}

export function editor(record) {
  const { id } = record;
  const draft = drafts.get(id);
  if (!draft) return null;
  const oninput = (event) => {
    draft.text = event.target.value;
  };
  const cancel = () => {
    drafts.delete(id);
    redraw();
  };
  return [
    h("textarea", {
      "aria-label": "The record's file",
      spellcheck: "false",
      value: draft.text,
      oninput,
    }),
    h(
      "div.row",
      button("Save", () => perform(record, "edit", draft), "primary"),
      button("Cancel", cancel),
    ),
  ];
}

function button(label, onclick, style) {
  return h("button", { key: label, class: style, "aria-disabled": isBusy, onclick }, label);
}

async function open(id) {
  const source = await ask("source", { record: id });
  if (!source.error) drafts.set(id, source);
  go({ id });
  tell(source.error && source);
  setTimeout(() => document.querySelector("textarea")?.focus());
}

async function perform({ id, status }, name, more) {
  if (isBusy) return;
  isBusy = true;
  // The record stays in sight, so that a second click cannot hit the next one in the queue.
  const isQueued = status === "candidate" || status === "gap";
  go({ id, shelf: route().shelf ?? (isQueued && "review") });
  const result = await edit(name, { record: id, ...more });
  if (!result.error) drafts.delete(id);
  isBusy = false;
  tell(result);
  // The button is about to go, and the keyboard needs a place to carry on from.
  if (!result.error) document.querySelector(".detail")?.focus();
}
