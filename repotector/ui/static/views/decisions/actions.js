// What a person does to a record. Each is an edit in the working tree, and commits nothing.

import { act, tell } from "acts.js";
import { h } from "dom.js";
import { go, route } from "route.js";
import { ask, copy, redraw } from "store.js";
import { sentence, showPath } from "words.js";

const drafts = new Map();

function success({ action, records: [record] }) {
  if (!record) return "The gap is closed.";
  return `${sentence(action)} \`${showPath(record.path)}\` is in your working tree.`;
}

export function actions(record) {
  if (copy || drafts.has(record.id)) return null;
  const { id, status, version } = record;
  const doing = (name, more) => () => perform(record, name, more);
  if (status === "gap") return button("Close the gap", doing("reject"));
  return (
    record.editable &&
    h(
      "div.row",
      button("Edit", () => open(id)),
      status === "candidate" && button("Reject", doing("reject")),
      status === "confirmed" &&
        button(
          "Retire",
          () =>
            confirm(`Retire “${record.title}”? It will no longer bind.`) &&
            perform(record, "retire"),
        ),
      ["candidate", "rejected"].includes(status) &&
        button("Promote", doing("promote", { version }), "primary"),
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
  return h("button", { key: label, class: style, onclick }, label);
}

async function open(id) {
  const source = await ask("source", { record: id });
  if (!source.error) drafts.set(id, source);
  go({ id });
  tell(source.error && source);
  setTimeout(() => document.querySelector("textarea")?.focus());
}

async function perform({ id, status }, name, more) {
  // The record stays in sight, so that a second click cannot hit the next one in the queue.
  const isQueued = status === "candidate" || status === "gap";
  go({ id, shelf: route().shelf ?? (isQueued && "review") });
  if (await act(name, { record: id, ...more }, { says: success })) drafts.delete(id);
  redraw();
}
