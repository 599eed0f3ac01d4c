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
  for (const kind of ["better", "marks", "illegal"]) {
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
  return `<g class="marks ${kind === "marks" ? "played" : kind}" style="--unit: ${game.label_size}px">${casing}${svg}</g>`;
}

// The word lies over everything, so it takes the place near the better move's end where it hides least.
function labelBetterMove({ betterFocus }, pieces) {
  element("better-label")?.remove();
  if (!betterFocus) return;
  const size = game.label_size;
  const [x, y] = betterFocus.slice(4);
  const towns = [...element("board").querySelectorAll(".town-name, .town, .port")].map((node) => node.getBBox());
  const others = [...pieces].filter(([key, piece]) => piece && /^(token|block|goal)/.test(key));
  const taken = [...towns, ...others.map(([, [x, y]]) => ({ x: x - 1.2 * size, y: y - 1.2 * size, width: 2.4 * size, height: 2.4 * size }))];
  const overlap = (middle, reach, start, length) => Math.max(0, Math.min(middle + reach, start + length) - Math.max(middle - reach, start));
  const hidden = (at) => taken.reduce((sum, box) => sum + overlap(at.x, 2 * size, box.x, box.width) * overlap(at.y, 0.7 * size, box.y, box.height), 0);
  const places = [1, 1.4].flatMap((far) =>
    [[0, -2.2], [0, 2.2], [3.6, 0], [-3.6, 0], [2.6, -1.9], [-2.6, -1.9], [2.6, 1.9], [-2.6, 1.9]].map(([right, down]) =>
      ({ x: x + far * right * size, y: y + far * down * size })));
  const at = places.reduce((best, each) => (hidden(each) < hidden(best) ? each : best));
  element("board").insertAdjacentHTML("beforeend",
    `<g id="better-label" class="marks better" style="--unit: ${size}px"><text class="mark-note" x="${at.x}" y="${at.y}">better</text></g>`);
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
