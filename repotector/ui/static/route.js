// Where the user is lives in the address, so Back, reload and bookmarks work.

export function route() {
  const [, view, query] = location.hash.match(/^#\/(\w+)\??(.*)/) ?? [];
  const pairs = [...new URLSearchParams(query)].map(([key, value]) => [key, unescaped(value)]);
  return { ...Object.fromEntries(pairs), view };
}

export function link({ view, ...place }) {
  // JSON's escapes carry a file name that is not valid Unicode.
  const given = Object.entries(place).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([k, v]) => [k, JSON.stringify(v).slice(1, -1)]));
  return `#/${view}${given.length ? `?${query}` : ""}`;
}

/** A link to where the user is, with these parts changed. */
export function here(changes) {
  return link({ ...route(), ...changes });
}

export function go(changes) {
  location.hash = here(changes);
}

function unescaped(value) {
  try {
    return JSON.parse(`"${value}"`);
  } catch {
    return value;
  }
}
