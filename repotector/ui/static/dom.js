// Views describe elements with `h`, and `render` makes the page match. Text is only ever text.

const SVG = "http://www.w3.org/2000/svg";

/** `h("a.link", {href}, "text")`. The properties are optional, and false children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const hasProperties = rest[0]?.constructor === Object && !rest[0].isElement;
  const properties = hasProperties ? { ...rest.shift() } : {};
  properties.class = [...classes, properties.class].filter(Boolean).join(" ") || null;
  return { isElement: true, tag, properties, children: rest };
}

/** Elements are kept where they can be, and with them focus, scrolling and what was typed. */
export function render(parent, children) {
  const wanted = [children].flat(Infinity).filter((child) => child || child === 0);
  const keyed = new Map([...parent.children].map((node) => [node.described.key, node]));
  let next = parent.firstChild;
  for (const child of wanted) {
    const key = child.properties?.key;
    const candidate = key ? keyed.get(key) : next;
    const node = fits(candidate, child) ? candidate : create(parent, child);
    keyed.delete(key);
    // Dropping what has gone first spares a move, which would take the focus away.
    while (node.parentNode && next && next !== node) next = removed(next);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    update(node, child);
  }
  while (next) next = removed(next);
}

function removed(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

function fits(node, child) {
  if (!child.isElement) return node?.nodeType === Node.TEXT_NODE;
  return node?.localName === child.tag && node.described.key === child.properties.key;
}

function create(parent, child) {
  if (!child.isElement) return document.createTextNode("");
  const isDrawing = child.tag === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

function update(node, child) {
  if (!child.isElement) {
    if (node.data !== String(child)) node.data = child;
    return;
  }
  const before = node.described ?? {};
  const after = child.properties;
  for (const name of Object.keys({ ...before, ...after })) {
    // Typing changes a field's value without our knowing.
    const present = name === "value" ? node.value : before[name];
    if (present !== after[name]) set(node, name, after[name]);
  }
  node.described = after;
  render(node, child.children);
  if (after.rendered) queueMicrotask(() => after.rendered(node));
}

function set(node, name, value) {
  if (name === "key" || name === "rendered") return;
  if (name.startsWith("on") || name === "value") node[name] = value;
  else if (name.startsWith("--")) node.style.setProperty(name, value);
  else if (value == null || (value === false && !name.startsWith("aria-"))) {
    node.removeAttribute(name);
  } else node.setAttribute(name, value);
}
