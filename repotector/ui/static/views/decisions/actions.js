// What a person does to a record. Each is an edit in the working tree, and commits nothing.

import { act, actButton } from "acts.js";
import { h } from "dom.js";
import { notice } from "parts.js";
import { copy, predatesEdit, redraw } from "store.js";
import { openEditor } from "views/decisions/editor.js";
import { capitalized, showPath } from "words.js";

/** The version of the open record that the person has had the chance to read. */
let read = {};

export function actions(record, library) {
  if (copy) return null;
  const { id, status, version, title } = record;
  const button = (label, onclick, style) =>
    actButton(label, onclick, { from: library, class: style });
  if (status === "gap") {
    const close = () => act("close-gap", { gap: id }, { says: () => "The gap is closed." });
    return button("Close the gap", close);
  }
  if (!record.editable) return null;
  // What follows the person's own act is no surprise to them.
  if (read.id !== id || read.followsAct || predatesEdit(library)) {
    read = { id, version, followsAct: predatesEdit(library) };
  }
  if (read.version !== version) return changedMeanwhile();
  const send = (name, undo) => () => act(name, { record: id, version }, { says: saved, undo });
  const retire = () => confirm(`Retire “${title}”? It will no longer bind.`) && send("retire")();
  return h(
    "div.row.wrap",
    button("Edit", () => openEditor(record)),
    status === "candidate" && button("Reject", send("reject", demotion)),
    status === "confirmed" && [button("Retire", retire), button("Demote", send("demote"))],
    ["candidate", "rejected"].includes(status) &&
      button("Promote", send("promote", status === "candidate" ? demotion : rejection), "primary"),
  );
}

function changedMeanwhile() {
  const onclick = () => {
    read = {};
    redraw();
  };
  return h(
    "div.changed.row.wrap",
    { key: "changed", role: "alert" },
    notice("unknown", "This record changed while it was open. Its new wording is below."),
    h("button", { onclick }, "I have read it"),
  );
}

function undoneBy(name) {
  return ({ records: [{ id, version }] }) => [name, { record: id, version }, { says: saved }];
}

const demotion = undoneBy("demote");
const rejection = undoneBy("reject");

function saved({ action, records: [{ path }] }) {
  return `${capitalized(action)}. \`${showPath(path)}\` is in your working tree. Commit it to share it.`;
}
