// Requests to the server, and whether it still answers.

// The server replies to every request within half a second, if only to say that it is working.
const SILENCE_MS = 5000;
const ASK_AGAIN_MS = 50;
const STILL_WORKING = 202;
const token = new URLSearchParams(location.search).get("token");
const waitingSince = new Map();
let heardAt = Date.now();
let wasRefused = false;

export function isCutOff() {
  const since = Math.max(heardAt, Math.min(...waitingSince.values()));
  return wasRefused || Date.now() - since > SILENCE_MS;
}

export function secondsOfSilence() {
  return (Date.now() - heardAt) / 1000;
}

/** The text of a panel's answer, or null if the server gave none. */
export function get(name, given) {
  return request(name, { arguments: JSON.stringify(given) });
}

/** As `get`, for an edit. */
export function post(name, given) {
  return request(name, {}, { method: "POST", body: JSON.stringify(given) });
}

async function request(name, query, options) {
  const ticket = crypto.randomUUID();
  const url = `api/${name}?${new URLSearchParams({ token, ticket, ...query })}`;
  for (;;) {
    waitingSince.set(ticket, Date.now());
    const response = await fetch(url, options).catch(() => null);
    const text = await response?.text().catch(() => null);
    waitingSince.delete(ticket);
    // A later run of the server on this port refuses our token.
    wasRefused = text == null || response.status === 403;
    if (wasRefused) return null;
    heardAt = Date.now();
    if (!response.ok) return JSON.stringify({ error: text });
    if (response.status !== STILL_WORKING) return text;
    await new Promise((resume) => setTimeout(resume, ASK_AGAIN_MS));
  }
}
