"use strict";
const element = (id) => document.getElementById(id);
const game = JSON.parse(element("game").textContent);
const last = game.frames.length - 1;
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
let current = 0;
let timer = null;
let seen = 0; // the furthest step shown: what lies beyond it is not given away
let addressTimer;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const letterOf = (seat) => String.fromCharCode(65 + seat);
const graph = game.analysis && chancesGraph(game.analysis, game.frames.map((frame) => frame.turn), jump);
const list = movesList(jump);
const main = document.querySelector("main");

function span(look, text = "") {
  return Object.assign(document.createElement("span"), { className: look, textContent: text });
}

function die(face) {
  const node = span("die");
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", face);
  for (let cell = 0; cell < 9; cell++) node.append(span(PIPS[face].includes(cell) ? "pip" : ""));
  return node;
}

// Browsers limit how often the address may change, so it waits for a pause.
function writeAddress() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${current}`), 100);
}

const stepIn = ({ hash }) => (/^#\d+$/.test(hash) ? Number(hash.slice(1)) : game.start);

// While playing fast, each step must have come to rest before the next.
function aimCamera(box, { focus, betterFocus, illegalFocus }) {
  const pace = Math.min(350, timer ? 0.7 * element("speed").value : Infinity);
  const focuses = (illegalFocus ? [illegalFocus] : [focus, betterFocus]).filter(Boolean);
  main.style.setProperty("--pace", `${pace}ms`);
  camera.watch({ box, focuses, showsAll: Boolean(betterFocus || illegalFocus), labelSize: game.label_size, pace });
}

function show(index) {
  current = Math.max(0, Math.min(last, index));
  const frame = game.frames[current];
  const { pieces, box, seats, dice, card } = positionAt(current);
  aimCamera(box, frame);
  drawPieces(pieces);
  labelBetterMove(frame, pieces);
  if (element("outcome")) element("outcome").hidden = current < last;
  const isTotal = dice.length < game.diceInRoll || dice.some((face) => !PIPS[face]?.length);
  element("dice").replaceChildren(...dice.map((face) => (isTotal ? span("", face) : die(face))));
  element("card").textContent = card;
  element("turn").textContent = `${frame.turn ? `Turn ${frame.turn}` : "Set-up"} · event ${current} of ${last}`;
  element("event").textContent = frame.event ? `${game.names[frame.seat]} ${frame.event}` : "The game begins";
  element("guess").hidden = !frame.guess;
  element("event").className = frame.ruled ? "ruled" : "";
  element("actor").className = `badge seat${frame.seat}`;
  element("actor").textContent = frame.event ? letterOf(frame.seat) : "";
  element("scrub").value = current;
  element("scrub").setAttribute("aria-valuetext", element("turn").textContent);
  [...element("players").children].forEach((item, seat) => {
    item.classList.toggle("acting", seat === frame.seat);
    item.lastElementChild.replaceChildren(...seats[seat].map(([text, look]) => span(look, text)));
  });
  seen = Math.max(seen, current);
  main.classList.toggle("revealed", seen === last || Boolean(game.fault));
  graph?.show(current, seen);
  list.show(current);
  writeAddress();
}

function reveal() {
  seen = last;
  show(current);
}

function setPlaying(playing) {
  clearTimeout(timer);
  element("play").setAttribute("aria-pressed", playing);
  timer = playing ? setTimeout(advance, element("speed").value) : null;
}

function advance() {
  show(current + 1);
  setPlaying(current < last);
}

function togglePlay() {
  if (timer) return setPlaying(false);
  if (current === last) show(0);
  advance();
}

function jump(index) {
  setPlaying(false);
  show(index);
}

const endOfTurn = (turn) => game.frames.findLastIndex((frame) => frame.turn <= turn);
const moves = {
  Home: () => 0,
  ArrowLeft: () => current - 1,
  ArrowRight: () => current + 1,
  End: () => last,
  ArrowUp: () => endOfTurn(game.frames[current].turn - 1),
  ArrowDown: () => endOfTurn(game.frames[Math.min(current + 1, last)].turn),
  ...(graph && { n: () => graph.markAfter(current), p: () => graph.markBefore(current) }),
};
for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", next: "ArrowRight", last: "End" })) {
  element(id).onclick = () => jump(moves[key]());
}
element("play").onclick = togglePlay;
element("scrub").max = last;
element("scrub").oninput = (event) => jump(Number(event.target.value));
element("reveal")?.addEventListener("click", reveal);
const commands = { ...camera.keys, " ": togglePlay, r: reveal };
const isOnHeading = (event) => event.target.tagName === "SUMMARY";
document.onkeydown = (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target.tagName === "SELECT" && ["ArrowUp", "ArrowDown"].includes(key)) return;
  if (key === " " && isOnHeading(event)) return;
  if (moves[key]) jump(moves[key]());
  else if (commands[key]) commands[key]();
  else return;
  event.preventDefault();
};
// Some browsers press the focused button when Space comes up. Enter still presses it.
document.onkeyup = (event) => {
  if (event.key === " " && !isOnHeading(event)) event.preventDefault();
};
// `location` will not do here, because `writeAddress` may have changed it since the event was queued.
window.onhashchange = (event) => jump(stepIn(new URL(event.newURL)));
window.onresize = () => show(current);
show(stepIn(location));
