"use strict";
// What lies on the board at each step.
const drawn = new Map();

// A frame holds only what changed, so a position is the sum of the frames up to it.
function positionAt(index) {
  const position = { pieces: new Map(), dice: [], card: "" };
  for (const frame of game.frames.slice(0, index + 1)) {
    for (const key in frame.pieces) position.pieces.set(key, frame.pieces[key]);
    position.box = frame.box ?? position.box;
    position.seats = frame.seats ?? position.seats;
    const [verb, ...words] = frame.event.split(" ");
    if (verb === "roll") Object.assign(position, { dice: words, card: "" });
    if (verb === "draw") position.card = words.join(" ");
  }
  return position;
}

function drawPieces(pieces) {
  for (const [key, old] of drawn) {
    if (!pieces.get(key)) {
      old.node.remove();
      drawn.delete(key);
    }
  }
  const layer = element("pieces");
  for (const [key, piece] of pieces) {
    if (!piece) continue;
    const [x, y, degrees, shape] = piece;
    if (!drawn.has(key)) {
      const node = document.createElementNS(layer.namespaceURI, "g");
      node.dataset.piece = key;
      layer.insertBefore(node, key.startsWith("token") ? null : layer.querySelector("[data-piece^=token]"));
      drawn.set(key, { node, degrees });
    }
    const shown = drawn.get(key);
    if (shown.shape !== shape) shown.node.innerHTML = game.shapes[shape];
    shown.shape = shape;
    shown.degrees += ((((degrees - shown.degrees) % 360) + 540) % 360) - 180; // the shorter way round
    shown.node.style.transform = `translate(${x}px, ${y}px) rotate(${shown.degrees}deg)`;
  }
}
