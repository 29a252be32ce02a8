// The treemap on a canvas, which draws tens of thousands of files at once.

import { h } from "dom.js";
import { go } from "route.js";
import { memo } from "store.js";
import { HEADER, layOut } from "views/map/layout.js";
import { NO_FILE } from "views/map/lists.js";
import { count, showPath } from "words.js";

const SMALLEST_TARGET = 9;
const SMALLEST_MARK = 2.5;
const STRONG = 0.7;
const PIN_RADIUS = 9;
const boxesOf = memo(layOut);

/** `marks` gives some files a `{colour, strength, note}`. One that `isPinned` also gets a pin. */
export function treemap(folder, marks, selected) {
  const targetOf = ({ currentTarget: canvas, offsetX, offsetY }) => {
    const boxes = boxesOf(folder, canvas.clientWidth, canvas.clientHeight);
    const isUnder = ({ x, y, w, h: tall }) =>
      offsetX >= x && offsetX < x + w && offsetY >= y && offsetY < y + tall;
    return pinsOf(boxes, marks).findLast(isUnder) ?? boxes.findLast(isUnder);
  };
  const canvas = h("canvas", {
    key: `in ${folder.path}`,
    role: "img",
    "aria-label": `Treemap of ${count(folder.files, "file")}. The list beside it has the same files.`,
    rendered: (element) => {
      const { clientWidth, clientHeight } = element;
      const boxes = boxesOf(folder, clientWidth, clientHeight);
      paint(element, boxes, marks, selected, getComputedStyle(element).color);
    },
    onclick: (event) => open(targetOf(event), folder),
    onpointermove: (event) => explain(event, targetOf(event), marks),
    onpointerleave: (event) => explain(event),
  });
  const tip = h("div.tip", { key: `tip ${folder.path}`, hidden: true });
  return h("div.treemap", canvas, tip);
}

/** A box of one size for each pinned file, however small the file is drawn. */
const pinsOf = memo((boxes, marks) => {
  const pinnedIn = (node) =>
    node.children ? node.children.flatMap(pinnedIn) : marks.get(node.path)?.isPinned ? node : [];
  if (![...marks.values()].some((mark) => mark.isPinned)) return [];
  const size = { w: 2 * PIN_RADIUS, h: 2 * PIN_RADIUS };
  return boxes
    .filter((box) => !box.isFrame)
    .flatMap(({ node: drawn, x, y, w, h: tall }) => {
      const corner = {
        x: Math.max(0, x + w / 2 - PIN_RADIUS),
        y: Math.max(0, y + tall / 2 - PIN_RADIUS),
      };
      return [pinnedIn(drawn)].flat().map((node) => ({ node, ...corner, ...size }));
    });
});

function drawPin(pen, { x, y }, colour, font) {
  pen.beginPath();
  pen.arc(x + PIN_RADIUS, y + PIN_RADIUS, PIN_RADIUS, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: colour("--fail"), strokeStyle: colour("--card"), lineWidth: 2 });
  pen.fill();
  pen.stroke();
  Object.assign(pen, { fillStyle: colour("--on-accent"), font: `700 12px ${font}` });
  pen.textAlign = "center";
  pen.fillText("!", x + PIN_RADIUS, y + PIN_RADIUS + 4);
}

/** A file too small to aim at is a request to look closer. */
function open(box, folder) {
  if (!box) return;
  const { node } = box;
  if (node.children) go({ at: node.path });
  else if (Math.min(box.w, box.h) < SMALLEST_TARGET && node.parent !== folder)
    go({ at: node.parent.path });
  else go({ ...NO_FILE, file: node.path });
}

function explain({ currentTarget: canvas, offsetX, offsetY }, box, marks) {
  const tip = canvas.nextSibling;
  tip.hidden = !box;
  if (!box) return;
  const { path, children, files, lines, kind } = box.node;
  const size = children ? count(files, "file") : lines ? count(lines, "line") : kind;
  tip.textContent = `${showPath(path)}\n${[size, marks.get(path)?.note].filter(Boolean).join(" · ")}`;
  const x = Math.max(0, Math.min(offsetX + 14, canvas.clientWidth - tip.offsetWidth));
  tip.style.translate = `${x}px ${offsetY + (offsetY > 70 ? -tip.offsetHeight - 10 : 20)}px`;
}

// The last argument changes with the theme, and so asks for a new painting.
const paint = memo((canvas, boxes, marks, selected) => {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  const colour = palette(canvas);
  const font = getComputedStyle(canvas).fontFamily;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.strokeStyle = colour("--line");
  const marked = new Map();
  for (const box of boxes) {
    const mark = !box.isFrame && strongestMark(box.node, marks);
    if (mark) marked.set(box, mark);
    else if (box.isFrame) outline(pen, box).stroke();
    else fill(pen, box, colour(isCode(box.node) ? "--map-code" : "--map-other"));
  }
  for (const [box, mark] of marked) {
    // A strong mark must show even on a file that is smaller than a pixel.
    const least = mark.strength > STRONG ? SMALLEST_MARK : 0;
    pen.globalAlpha = mark.strength;
    fill(
      pen,
      { ...box, w: Math.max(box.w, least), h: Math.max(box.h, least) },
      colour(mark.colour),
    );
  }
  pen.globalAlpha = 1;
  for (const box of boxes.filter(({ w, h: tall }) => w > 44 && tall > HEADER)) {
    const isOnColour = marked.get(box)?.strength > STRONG;
    pen.font = `${box.node.children ? 600 : 400} 11px ${font}`;
    pen.fillStyle = colour(isOnColour ? "--on-accent" : "--map-text");
    pen.fillText(fitted(pen, showPath(box.label), box.w - 11), box.x + 6, box.y + 15);
  }
  for (const pin of pinsOf(boxes, marks)) drawPin(pen, pin, colour, font);
  const chosen = selected && boxes.find((box) => !box.isFrame && holds(box.node, selected));
  if (chosen) {
    Object.assign(pen, { strokeStyle: colour("--text"), lineWidth: 2 });
    pen.strokeRect(chosen.x, chosen.y, chosen.w, chosen.h);
  }
});

function strongestMark(node, marks) {
  let best = marks.get(node.path);
  for (const child of (marks.size && node.children) || []) {
    const mark = strongestMark(child, marks);
    if (mark && mark.strength > (best?.strength ?? 0)) best = mark;
  }
  return best;
}

/** A folder is what its largest file is. */
function isCode(node) {
  return node.children ? isCode(node.children[0]) : node.kind === "source";
}

function holds(node, file) {
  return node === file || file.path.startsWith(`${node.path}/`);
}

function fill(pen, box, colour) {
  const least = Math.min(box.w, box.h);
  const gap = least > 3 ? 0.5 : 0;
  pen.fillStyle = colour;
  if (least < 14) pen.fillRect(box.x + gap, box.y + gap, box.w - 2 * gap, box.h - 2 * gap);
  else outline(pen, box).fill();
}

function outline(pen, box) {
  const inset = box.isFrame ? 1.5 : 0.75;
  pen.beginPath();
  pen.roundRect(box.x + inset, box.y + inset, box.w - 2 * inset, box.h - 2 * inset, 3);
  return pen;
}

function fitted(pen, text, width) {
  let shown = text;
  for (let kept = text.length - 1; kept > 0 && pen.measureText(shown).width > width; kept -= 1) {
    shown = `${text.slice(0, kept)}…`;
  }
  return shown;
}

/** The style sheet's colours, as they are in the present theme. */
function palette(canvas) {
  const known = new Map();
  return (name) => {
    if (!known.has(name)) {
      canvas.style.outlineColor = `var(${name})`;
      known.set(name, getComputedStyle(canvas).outlineColor);
    }
    return known.get(name);
  };
}
