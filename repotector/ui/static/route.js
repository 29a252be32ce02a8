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

/** As `go`, but Back does not stop here, and nothing is drawn. */
export function stay(changes) {
  history.replaceState(null, "", here(changes));
}

/**
 * The selection that the address holds under `name`. With none, `first` is selected and written
 * there, so that what arrives later cannot take its place.
 */
export function selected(name, first) {
  if (!route()[name] && first) stay({ [name]: first });
  return route()[name];
}

function unescaped(value) {
  try {
    return JSON.parse(`"${value}"`);
  } catch {
    return value;
  }
}
