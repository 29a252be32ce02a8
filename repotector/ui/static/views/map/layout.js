// Files into a tree, and a tree into nested rectangles that are as square as they can be.

export const HEADER = 21;
const PADDING = 3;
const LEAST_PIXELS = 8;

/** Every file and folder by path. The root's path is empty. */
export function buildTree(rows) {
  const nodes = new Map();
  const folderAt = (path) => nodes.get(path) ?? add(path, { children: [], area: 0, files: 0 });
  const add = (path, fields) => {
    const cut = path.lastIndexOf("/");
    const parent = path ? folderAt(path.slice(0, Math.max(cut, 0))) : null;
    const node = { path, name: path.slice(cut + 1), parent, ...fields };
    parent?.children.push(node);
    nodes.set(path, node);
    return node;
  };
  folderAt("");
  rows.forEach(([path, kind, lines, area], row) => {
    const file = add(path, { kind, lines, area, row });
    for (let folder = file.parent; folder; folder = folder.parent) {
      folder.area += area;
      folder.files += 1;
    }
  });
  for (const node of nodes.values()) node.children?.sort((one, other) => other.area - one.area);
  return nodes;
}

/**
 * A tile for each file, and a frame for each folder with room for its name. Outer boxes come first.
 * A folder whose files would be too small to see is one tile.
 */
export function layOut(folder, width, height) {
  const boxes = [];
  const place = (node, x, y, w, h) => {
    if (!node.children) return boxes.push({ node, x, y, w, h, label: node.name });
    let label = node.name;
    while (node.children.length === 1 && node.children[0].children) {
      [node] = node.children;
      label += `/${node.name}`;
    }
    if (w < 50 || h < 46) {
      if (w * h < node.files * LEAST_PIXELS) return boxes.push({ node, x, y, w, h, label });
      const gap = Math.min(w, h) > 12 ? 0.75 : 0;
      return squarify(node, x + gap, y + gap, w - 2 * gap, h - 2 * gap, place);
    }
    boxes.push({ node, x, y, w, h, label, isFrame: true });
    return squarify(node, x + PADDING, y + HEADER, w - 2 * PADDING, h - HEADER - PADDING, place);
  };
  squarify(folder, 0, 0, width, height, place);
  return boxes;
}

/** The method of Bruls, Huizing and van Wijk: fill a strip for as long as its tiles get squarer. */
function squarify({ children, area }, x, y, w, h, place) {
  const scale = (w * h) / area;
  for (let start = 0; start < children.length; ) {
    const side = Math.min(w, h);
    let end = start;
    let sum = 0;
    let best = Infinity;
    for (; end < children.length; end += 1) {
      const largest = children[start].area * scale;
      const next = children[end].area * scale;
      const depth = (sum + next) / side;
      const worst = Math.max(largest / depth ** 2, depth ** 2 / next);
      if (worst > best) break;
      sum += next;
      best = worst;
    }
    const depth = sum / side;
    const isColumn = w >= h;
    for (let along = 0; start < end; start += 1) {
      const length = (children[start].area * scale) / depth;
      if (isColumn) place(children[start], x, y + along, depth, length);
      else place(children[start], x + along, y, length, depth);
      along += length;
    }
    [x, y, w, h] = isColumn ? [x + depth, y, w - depth, h] : [x, y + depth, w, h - depth];
  }
}
