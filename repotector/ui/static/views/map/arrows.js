// The path of an arrow between two boxes of the diagram, around the boxes between them.

export const WIDTH = 144;
export const HEIGHT = 42;
const CLEARANCE = 10;
const LIFT = 22;

/** An SVG path. Each argument gives the centres of boxes. */
export function curve(from, to, all) {
  const down = Math.sign(to.y - from.y);
  const shift = Math.max(-48, Math.min(48, (to.x - from.x) / 6));
  if (!down) {
    // Within a row, one direction dips below it and the other rises above.
    const side = Math.sign(shift);
    const [y, bend] = [HEIGHT / 2, HEIGHT / 2 + LIFT].map((offset) => from.y + side * offset);
    return `M${from.x + shift} ${y}C${from.x + shift} ${bend} ${to.x - shift} ${bend} ${to.x - shift} ${y}`;
  }
  // Upward arrows keep to the right, so that two directions never share a line.
  const lane = down < 0 ? 18 : 0;
  const start = { x: from.x + shift + lane, y: from.y + (down * HEIGHT) / 2 };
  const end = { x: to.x - shift + lane, y: to.y - (down * HEIGHT) / 2 };
  const crossed = all.filter(({ y }) => (y - from.y) * (y - to.y) < 0);
  const rows = [...Map.groupBy(crossed, ({ y }) => y)].sort(([a], [b]) => (a - b) * down);
  let path = `M${start.x} ${start.y}`;
  let last = start;
  const bendTo = ({ x, y }) => {
    const middle = (last.y + y) / 2;
    path += `C${last.x} ${middle} ${x} ${middle} ${x} ${y}`;
  };
  for (const [y, boxes] of rows) {
    const x = nearestGap(last.x, boxes);
    bendTo({ x, y: y - (down * HEIGHT) / 2 });
    last = { x, y: y + (down * HEIGHT) / 2 };
    path += `V${last.y}`;
  }
  bendTo(end);
  return path;
}

function nearestGap(x, boxes) {
  const reach = WIDTH / 2 + CLEARANCE;
  const inTheWay = boxes.find((box) => Math.abs(box.x - x) < reach);
  return inTheWay ? inTheWay.x + Math.sign(x - inTheWay.x || 1) * reach : x;
}
