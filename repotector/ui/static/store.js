// The data behind the page: from the server and kept fresh, or from the copy inside an export.
//
// Two watches give a stamp that changes with the repository. A panel on view is asked for again
// when the stamp changes, and now and then in any case, since some changes leave no stamp.

import { get, isCutOff, post } from "server.js";

const TICK_MS = 250;
const WATCH_MS = 600;
const RETRY_MS = 2000;
const RECHECK_MS = 5000;
// An answer counts as live for this long after it was last known to be right.
const LIVE_MS = 4000;
// So that a costly panel leaves the machine to the agents, its pauses grow with its cost.
const REST_FACTOR = 0.5;
const LONGEST_REST_MS = 10_000;
const RECHECK_FACTOR = 20;

const watches = [{ name: "pulse" }, { name: "scan" }];
const entries = new Map();
const entryOf = new WeakMap();
let wanted = new Set();
let wantedBefore = wanted;
let edits = 0;
let listener;
let isDue = false;
let wasLive = true;
let drawnAt = 0;

export const copy = JSON.parse(document.getElementById("copy").textContent);

export function start(draw) {
  listener = draw;
  redraw();
  if (copy) return;
  for (const each of watches) watch(each);
  setInterval(tick, TICK_MS);
  document.addEventListener("visibilitychange", redraw);
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    [wantedBefore, wanted] = [wanted, new Set()];
    listener();
    [wasLive, drawnAt] = [isLive(), Date.now()];
    loadWhatIsDue();
  });
}

/**
 * The latest answer, or undefined before the first. Only what a view asks for is kept fresh.
 * An answer with `isPartial` is shown as updating, and asked for again at once.
 */
export function panel(name, given = {}) {
  if (copy) return copy.panels[name];
  const key = JSON.stringify([name, given]);
  if (!entries.has(key)) entries.set(key, { name, given, restsUntil: 0 });
  const entry = entries.get(key);
  if (!wantedBefore.has(entry) && !wanted.has(entry)) doubt(entry);
  wanted.add(entry);
  return entry.data;
}

/** The age in seconds of the oldest of these answers that is not live, or null if all are. */
export function lagOf(answers) {
  const late = answers.map((each) => entryOf.get(each)).filter((each) => each && isLate(each));
  return late.length ? (Date.now() - Math.min(...late.map(knownAt))) / 1000 : null;
}

export function isUpdating() {
  return [...wanted].some((entry) => !entry.data || isLate(entry));
}

/** Whether this answer was asked for before the person's last edit, and so may not show it. */
export function predatesEdit(answer) {
  return entryOf.get(answer)?.editsSeen < edits;
}

/** One answer, which is not kept fresh. */
export async function ask(name, given) {
  return JSON.parse(await get(name, given)) ?? unanswered("read it");
}

export async function edit(name, given) {
  const result = JSON.parse(await post(name, given)) ?? unanswered("tell whether it was done");
  edits += 1;
  for (const entry of wanted) doubt(entry);
  return result;
}

function unanswered(what) {
  const error = `could not ${what}: the server did not answer`;
  return { error, hint: "check that `repotector ui` still runs" };
}

function doubt(entry) {
  Object.assign(entry, { doubtedAt: Date.now(), restsUntil: 0 });
}

const stamp = () => watches.map((each) => each.stamp).join();
const isDoubted = (entry) => !(entry.answerAskedAt >= entry.doubtedAt);
const isLive = () => !isCutOff() && !isUpdating();

/** When the answer was last known to be right: when it was asked for, or a later look agreed. */
function knownAt(entry) {
  return Math.max(entry.answerAskedAt, entry.confirmedAt ?? 0);
}

function isLate(entry) {
  const isOld = Date.now() - knownAt(entry) > LIVE_MS;
  return isCutOff() || isDoubted(entry) || isOld || Boolean(entry.data.isPartial);
}

function tick() {
  if (document.hidden) return;
  loadWhatIsDue();
  if (isLive() !== wasLive || (!wasLive && Date.now() - drawnAt >= 1000)) redraw();
}

function loadWhatIsDue() {
  // What is asked for before the first stamp must be asked for again, so that gets a head start.
  if (watches.some((each) => !each.stamp) && performance.now() < WATCH_MS) return;
  const now = Date.now();
  for (const entry of wanted) {
    if (entry.isLoading || now < entry.restsUntil || isCutOff()) continue;
    const isSettled = entry.stamp === stamp() && !isDoubted(entry) && !entry.data.isPartial;
    if (!isSettled || now >= entry.recheckAt) load(entry);
  }
}

async function load(entry) {
  const asked = { answerAskedAt: Date.now(), stamp: stamp(), editsSeen: edits };
  entry.isLoading = true;
  const text = await get(entry.name, entry.given);
  entry.isLoading = false;
  const isNews = text !== null && text !== entry.text;
  // The same answer stays the same object, so that nothing is laid out again.
  if (isNews) {
    Object.assign(entry, { data: JSON.parse(text), text });
    entryOf.set(entry.data, entry);
  }
  if (text !== null) {
    const [now, cost] = [Date.now(), Date.now() - asked.answerAskedAt];
    Object.assign(entry, asked);
    const usualRest = Math.max(REST_FACTOR * cost, 1000 * (entry.data.rest ?? 0));
    const rest = isDoubted(entry) || entry.data.isPartial ? 0 : usualRest;
    entry.restsUntil = now + Math.min(rest, LONGEST_REST_MS);
    entry.recheckAt = now + Math.max(RECHECK_MS, RECHECK_FACTOR * cost);
    confirmUnchanged();
  }
  if (isNews || !wasLive) redraw();
}

async function watch(each) {
  let rest = WATCH_MS;
  if (!document.hidden || !each.stamp) {
    const lookedAt = Date.now();
    const answer = JSON.parse(await get(each.name, {}));
    if (answer) Object.assign(each, { stamp: answer.stamp ?? answer.error, lookedAt });
    rest = answer ? Math.max(rest, 1000 * (answer.rest ?? 0)) : RETRY_MS;
    confirmUnchanged();
    tick();
  }
  setTimeout(() => watch(each), rest);
}

function confirmUnchanged() {
  const lookedAt = Math.min(...watches.map((each) => each.lookedAt ?? 0));
  for (const entry of wanted) {
    if (entry.stamp === stamp() && !isDoubted(entry)) entry.confirmedAt = lookedAt;
  }
}

/** Remembers the last result of `compute`, for as long as its arguments are the same objects. */
export function memo(compute) {
  let last = null;
  let result;
  return (...given) => {
    if (!last?.every((each, index) => each === given[index])) result = compute(...given);
    last = given;
    return result;
  };
}
