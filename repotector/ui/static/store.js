// The data behind the page: from the server and kept fresh, or from the copy inside an export.

const PULSE_MS = 1000;
// A panel that took long to work out rests before it is asked for again.
const REST_FACTOR = 2;
const LONGEST_REST_MS = 10_000;
const token = new URLSearchParams(location.search).get("token");
const answers = new Map();
const wanted = new Set();
let stamp = null;
let listener;
let isDue = false;
let isLoading = false;

export const copy = JSON.parse(document.getElementById("copy").textContent);
export const connection = { isLost: false };

export function start(draw) {
  listener = draw;
  redraw();
  if (!copy) watch();
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    wanted.clear();
    listener();
    loadNext();
  });
}

/** The latest answer, or undefined before the first. Only what a view asks for is kept fresh. */
export function panel(name, given = {}) {
  if (copy) return copy.panels[name];
  const key = address(name, given);
  if (!answers.has(key)) answers.set(key, { key, stamp: null, restsUntil: 0 });
  wanted.add(answers.get(key));
  return answers.get(key).data;
}

export async function ask(name, given) {
  return JSON.parse(await request(address(name, given))) ?? lost();
}

export async function edit(name, given) {
  const result = await request(address(name), { method: "POST", body: JSON.stringify(given) });
  for (const entry of answers.values()) Object.assign(entry, { stamp: null, restsUntil: 0 });
  return JSON.parse(result) ?? lost();
}

function lost() {
  return { error: "the server did not take it", hint: "check that `repotector ui` still runs" };
}

function address(name, given = {}) {
  return `api/${name}?${new URLSearchParams({ token, arguments: JSON.stringify(given) })}`;
}

/** The text of the answer, or null if the server gave none. */
async function request(url, options) {
  const response = await fetch(url, options).catch(() => null);
  return response?.ok ? response.text().catch(() => null) : null;
}

/** One at a time, so that a view that was left does not hold up the next. */
async function loadNext() {
  const began = performance.now();
  const due = [...wanted].filter((each) => each.stamp !== stamp && each.restsUntil <= began);
  if (isLoading || connection.isLost || !due.length) return;
  const entry = due.reduce((first, each) => (each.restsUntil < first.restsUntil ? each : first));
  isLoading = true;
  entry.stamp = stamp;
  const text = await request(entry.key);
  // The same answer stays the same object, so that nothing is laid out again.
  if (text && text !== entry.text) Object.assign(entry, { data: JSON.parse(text), text });
  if (!text) {
    entry.stamp = null;
    connection.isLost = true;
  }
  const ended = performance.now();
  if (entry.stamp)
    entry.restsUntil = ended + Math.min(REST_FACTOR * (ended - began), LONGEST_REST_MS);
  isLoading = false;
  redraw();
}

async function watch() {
  if (!document.hidden || !stamp) {
    const pulse = JSON.parse(await request(address("pulse")));
    const latest = pulse ? (pulse.stamp ?? pulse.error) : stamp;
    const isLost = !pulse;
    if (latest !== stamp || isLost !== connection.isLost) redraw();
    stamp = latest;
    connection.isLost = isLost;
    loadNext();
  }
  setTimeout(watch, connection.isLost ? 5 * PULSE_MS : PULSE_MS);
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
