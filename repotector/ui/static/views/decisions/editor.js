// A record's file in a text box. The draft outlasts a change to the file, and the file itself.

import { act, actButton, tell } from "acts.js";
import { h } from "dom.js";
import { draft, draftField, draftsOf, dropDraft, keepDraft } from "drafts.js";
import { focusWhenDrawn } from "keys.js";
import { failure, notice } from "parts.js";
import { stay } from "route.js";
import { ask, copy, panel, redraw } from "store.js";
import { showPath } from "words.js";

const PREFIX = "record ";

export const hasDraft = (id) => !copy && Boolean(draft(PREFIX + id));

/** Stand-ins for the records that went while they had a draft. */
export function orphans(records) {
  return draftsOf(PREFIX)
    .filter(({ id }) => hasDraft(id) && !records.some((each) => each.id === id))
    .map(({ id, title }) => ({ id, title, status: "gone", kind: "", stale: [] }));
}

export async function openEditor({ id, title, path }) {
  const { text, version, ...refusal } = await ask("source", { record: id });
  if (!refusal.error && !hasDraft(id)) {
    keepDraft(PREFIX + id, { id, title, path, text, original: text, version });
  }
  tell(refusal.error ? refusal : null);
  focusWhenDrawn("textarea");
}

export function editor(record) {
  const name = PREFIX + record.id;
  const isGone = record.status === "gone";
  const onDisk = isGone ? undefined : panel("source", { record: record.id });
  const hasChanged = Boolean(onDisk?.version) && onDisk.version !== draft(name).version;
  const { version } = hasChanged ? onDisk : draft(name);
  const label = isGone ? "Save as a candidate" : hasChanged ? "Save over the change" : "Save";
  const box = { "aria-label": "The record's file", spellcheck: "false" };
  return h(
    "div.editor",
    { key: "editor" },
    isGone && notice("unknown", "Its file was deleted or renamed. Your text is kept here."),
    onDisk?.error && failure(onDisk),
    hasChanged && change(draft(name).original, onDisk.text),
    draftField("textarea", name, box),
    h(
      "div.row",
      { key: "buttons" },
      actButton(label, () => save(name, isGone, version), { from: onDisk, class: "primary" }),
      h("button", { key: "cancel", onclick: () => cancel(name) }, "Cancel"),
    ),
  );
}

/** The lines that went and came. If lines only moved, the whole new text. */
function change(before, after) {
  const [old, now] = [before, after].map((text) => text.split(/\r?\n/));
  const only = (lines, others, sign) =>
    lines.filter((line) => !others.includes(line)).map((line) => `${sign} ${line}`);
  const lines = [...only(old, now, "−"), ...only(now, old, "+")];
  return notice(
    "unknown",
    h("p", "The file has changed on disk since you began. Copy in what you want to keep:"),
    h("pre", { tabindex: 0 }, lines.join("\n") || after),
  );
}

async function save(name, isGone, version) {
  const { id, path, text } = draft(name);
  const says = ({ records: [saved] }) => {
    if (isGone) stay({ id: saved.id });
    return `Saved. \`${showPath(saved.path)}\` is in your working tree. Commit it to share it.`;
  };
  const edit = isGone ? ["restore", { path, text }] : ["edit", { record: id, text, version }];
  const isSaved = await act(...edit, { says });
  // The person may have typed on while it was being saved.
  if (isSaved && draft(name)?.text === text) dropDraft(name);
  redraw();
}

function cancel(name) {
  const { text, original } = draft(name);
  if (text !== original && !confirm("Discard what you have typed?")) return;
  dropDraft(name);
  tell(null);
}
