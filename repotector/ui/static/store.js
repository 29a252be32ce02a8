// The data behind the page: from the server and kept fresh, or from the copy inside an export.

const PULSE_MS = 1000;
const token = new URLSearchParams(location.search).get("token");
const answers = new Map();
let stamp = null;
let listener;
let isDue = false;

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
    listener();
  });
}

/** The latest answer, or undefined before the first. Only what a view asks for is kept fresh. */
export function panel(name, given = {}) {
  if (copy) return copy.panels[name];
  const key = address(name, given);
  if (!answers.has(key)) answers.set(key, {});
  const entry = answers.get(key);
  if (stamp && entry.stamp !== stamp && !entry.isLoading && !connection.isLost) load(key, entry);
  return entry.data;
}

export async function ask(name, given) {
  return (await request(address(name, given))) ?? lost();
}

export async function edit(name, given) {
  const result = await request(address(name), { method: "POST", body: JSON.stringify(given) });
  for (const entry of answers.values()) entry.stamp = null;
  return result ?? lost();
}

function lost() {
  return { error: "the server did not take it", hint: "check that `repotector ui` still runs" };
}

function address(name, given = {}) {
  return `api/${name}?${new URLSearchParams({ token, arguments: JSON.stringify(given) })}`;
}

async function request(url, options) {
  const response = await fetch(url, options).catch(() => null);
  return response?.ok ? response.json().catch(() => null) : null;
}

async function load(key, entry) {
  Object.assign(entry, { isLoading: true, stamp });
  const data = await request(key);
  const text = JSON.stringify(data);
  // The same answer stays the same object, so that nothing is laid out again.
  if (data && text !== entry.text) Object.assign(entry, { data, text });
  if (!data) [entry.stamp, connection.isLost] = [null, true];
  entry.isLoading = false;
  redraw();
}

async function watch() {
  if (!document.hidden || !stamp) {
    const pulse = await request(address("pulse"));
    const latest = pulse ? (pulse.stamp ?? pulse.error) : stamp;
    if (latest !== stamp || connection.isLost === Boolean(pulse)) redraw();
    [stamp, connection.isLost] = [latest, !pulse];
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
