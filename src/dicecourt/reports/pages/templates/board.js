"use strict";
// What lies on the board at each step.
const drawn = new Map();

// A frame holds only what changed, so a position is the sum of the frames up to it.
function positionAt(index) {
  const position = { pieces: new Map(), dice: [], card: "" };
  let before = game.frames[0];
  for (const frame of game.frames.slice(0, index + 1)) {
    if (!frame.turn || frame.turn !== before.turn) Object.assign(position, { dice: [], card: "" });
    before = frame;
    for (const key in frame.pieces) position.pieces.set(key, frame.pieces[key]);
    position.box = frame.box ?? position.box;
    position.seats = frame.seats ?? position.seats;
    const [verb, ...words] = frame.event.split(" ");
    if (verb === "roll") Object.assign(position, { dice: words.filter((word) => word !== "stands"), card: "" });
    if (verb === "draw") position.card = words.join(" ");
    position.card = frame.card ?? position.card;
  }
  for (const kind of ["better", "marks"]) {
    // A key of its own, or the last step's marks would slide to this one's.
    if (before[kind]) position.pieces.set(`${kind}-${index}`, [0, 0, 0, marksSvg(kind, before)]);
  }
  return position;
}

// Each line lies on a wider copy of itself, so that it shows on any ground.
function marksSvg(kind, frame) {
  const marks = frame[kind];
  const svg = marks.map(([x, y, , shape]) => `<g transform="translate(${x} ${y})">${game.shapes[shape]}</g>`).join("");
  const casing = svg.replaceAll('class="mark ', 'class="mark casing ').replace(/<text.*?<\/text>/g, "");
  const size = game.label_size;
  const end = (all) => all.findLast(([, , , shape]) => /reached|bumped|shifted/.test(game.shapes[shape])) ?? all[0];
  const [x, y] = end(marks);
  const side = end(frame.marks ?? marks)[1] < y ? 1 : -1; // away from the token that has just moved
  const label = kind === "better" ? `<text class="mark-note" x="${x}" y="${y + 2.2 * size * side}">better</text>` : "";
  return `<g class="marks ${kind === "better" ? kind : "played"}" style="--unit: ${size}px">${casing}${svg}${label}</g>`;
}

function drawPieces(pieces) {
  for (const [key, old] of drawn) {
    if (!pieces.get(key)) {
      old.node.remove();
      drawn.delete(key);
    }
  }
  const layer = element("pieces");
  // Names lie over marks and rings, and under tokens.
  layer.prepend(...element("backdrop").querySelectorAll(".town-name"));
  for (const [key, piece] of pieces) {
    if (!piece) continue;
    const [x, y, degrees, shape] = piece;
    if (!drawn.has(key)) {
      const node = document.createElementNS(layer.namespaceURI, "g");
      node.dataset.piece = key;
      const above = key.startsWith("token") ? null : layer.querySelector(":scope > :is(.town-name, [data-piece^=token])");
      layer.insertBefore(node, above);
      drawn.set(key, { node, degrees });
    }
    const shown = drawn.get(key);
    if (shown.shape !== shape) shown.node.innerHTML = typeof shape === "string" ? shape : game.shapes[shape];
    shown.shape = shape;
    shown.degrees += ((((degrees - shown.degrees) % 360) + 540) % 360) - 180; // the shorter way round
    shown.node.style.transform = `translate(${x}px, ${y}px) rotate(${shown.degrees}deg)`;
  }
}
