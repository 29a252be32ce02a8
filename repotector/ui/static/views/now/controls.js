// What a person can do to an agent and its branch. Each act carries what was shown.

import { act, actButton } from "acts.js";
import { h } from "dom.js";
import { draft, draftField, draftsOf, dropDraft } from "drafts.js";
import { notice } from "parts.js";
import { here, link, selected } from "route.js";
import { copy, redraw } from "store.js";
import { sentence, showPath } from "words.js";

const says = ({ done }) => sentence(done);

function button(label, name, given, properties, undo) {
  return actButton(label, () => act(name, given, { says, undo }), properties);
}

export function freeButton({ visit }, claim, from) {
  const properties = { from, class: "small", "aria-label": `Free ${showPath(claim)}` };
  return button("Free", "free", { visit, claim }, properties);
}

export function visitButtons({ visit, version, claims, edited }, from) {
  return [
    claims.length + edited.length > 0 &&
      button("Free all claims", "free-all", { visit, version }, { from }),
    button("End visit", "end", { visit, version }, { from }),
  ];
}

export function submitButton({ branch, commit }, from, label) {
  const undo = () => ["withdraw", { branch, commit }, { says }];
  return button(label, "enqueue", { branch, commit }, { from }, undo);
}

export function withdrawButton({ branch, commit, state }, from, label) {
  const properties = { from, "aria-label": `${label}: ${showPath(branch)}` };
  const undo = () => ["enqueue", { branch, commit }, { says }];
  return state !== "checking" && button(label, "withdraw", { branch, commit }, properties, undo);
}

/** `agent` is undefined once its visit has ended. Text that was typed for it stays in view. */
export function messageForm(visit, agent, from) {
  const name = `now message ${visit}`;
  if (copy || !(agent || draft(name)?.text)) return null;
  const about = { what: `A message to ${agent?.who}`, href: link({ view: "now", agent: visit }) };
  const send = (text) => act("message", { visit, text }, { says });
  const field = { "aria-label": "Message", placeholder: "Its next hook delivers this" };
  return form(name, field, agent ? about : {}, agent && ["Send", send, from]);
}

/**
 * The version that was first shown is held in the address. If the work changes under the person's
 * eyes, they must say that they have seen that before they can approve it.
 */
export function approvalForm(work) {
  const { place = "", branch, where, approval } = work;
  const name = `now approval ${branch || place}`;
  if (!(approval || draft(name)?.text)) return null;
  const version = selected("seen", approval?.version);
  const about = { what: `A reason to approve ${where}`, href: here({ seen: null, file: null }) };
  const send = (why) => act("approve", { place, branch, version, why }, { says });
  const isAsSeen = approval?.version === version;
  const again = h("a", { href: here({ seen: approval?.version }) }, "I have read it again");
  const field = { "aria-label": "Reason", placeholder: "Why it is right" };
  return [
    approval &&
      !isAsSeen &&
      notice("unknown", h("p", "It has changed since you opened it."), again),
    form(name, field, about, isAsSeen && ["Approve", send, work]),
  ];
}

function form(name, field, about, sending) {
  const [label, send, from] = sending || [];
  const submit = async () => {
    const text = draft(name)?.text ?? "";
    // What was typed while it was on its way has not been sent.
    if ((await send(text)) && draft(name)?.text === text) discard(name);
  };
  return h(
    "div.form",
    { key: name },
    draftField("textarea", name, { ...field, rows: 2 }, { ...about, name }),
    sending
      ? actButton(label, submit, { from, class: "primary" })
      : h("button", { key: "discard", onclick: () => discard(name) }, "Discard"),
  );
}

function discard(name) {
  dropDraft(name);
  redraw();
}

/** The way back to text that was typed and not sent, even if its agent has gone. */
export function unsent() {
  const typed = copy ? [] : draftsOf("now ").filter(({ text }) => text);
  const reminder = ({ name, what, href, text }) =>
    h(
      "div.row",
      { key: name },
      h("span.grow.clip", h("a", { href }, what), " is not sent: ", text),
      h("button.small", { onclick: () => discard(name) }, "Discard"),
    );
  return typed.length > 0 && h("div.card.rows.unsent", { key: "unsent" }, typed.map(reminder));
}
