"use strict";
const element = (id) => document.getElementById(id);
const game = JSON.parse(element("game").textContent);
const last = game.frames.length - 1;
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
let current = 0;
let timer = null;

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

function markLine(line) {
  const list = element("transcript");
  list.querySelector(".current")?.classList.remove("current");
  const item = list.querySelector(`[data-line="${line}"]`);
  item?.classList.add("current");
  const focus = (current === last && list.querySelector(".illegal")) || item;
  if (focus) list.scrollTop = focus.offsetTop - list.clientHeight / 2;
}

function remark({ action, luck, cost, best, turningPoint }) {
  const start = `${turningPoint ? "Turning point: " : ""}${action}`;
  if (luck !== null) return `${start}: luck ${luck < 0 ? "" : "+"}${luck.toFixed(3)}.`;
  if (cost === null) return "";
  return best ? `${start} cost ${cost.toFixed(3)}; better: ${best}.` : `${start}: best.`;
}

function showAnalysis({ chances, steps }) {
  element("analysis").querySelectorAll("label").forEach((row, seat) => {
    row.querySelector("meter").value = chances[seat];
    row.querySelector("output").value = `${(100 * chances[seat]).toFixed(1)}%`;
  });
  element("remarks").textContent = steps.map(remark).join(" ");
}

function show(index) {
  current = Math.max(0, Math.min(last, index));
  const frame = game.frames[current];
  const { pieces, box, seats, dice, card } = positionAt(current);
  element("board").setAttribute("viewBox", box.join(" "));
  drawPieces(pieces);
  const isTotal = dice.length < game.diceInRoll || dice.some((face) => !PIPS[face]?.length);
  element("dice").replaceChildren(...dice.map((face) => (isTotal ? span("", face) : die(face))));
  element("card").textContent = card;
  element("turn").textContent = `${frame.turn ? `Turn ${frame.turn}` : "Set-up"} · event ${current} of ${last}`;
  element("event").textContent = frame.event ? `${game.names[frame.seat]} ${frame.event}` : "The game begins";
  element("scrub").value = current;
  [...element("players").children].forEach((item, seat) => {
    item.classList.toggle("acting", seat === frame.seat);
    item.lastElementChild.replaceChildren(...seats[seat].map(([text, look]) => span(look, text)));
  });
  if (game.analysis) showAnalysis(game.analysis[current]);
  markLine(frame.line);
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
};
for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", next: "ArrowRight", last: "End" })) {
  element(id).onclick = () => jump(moves[key]());
}
element("play").onclick = togglePlay;
element("scrub").max = last;
element("scrub").oninput = (event) => jump(Number(event.target.value));
element("transcript").onclick = (event) => {
  const line = Number(event.target.dataset.line);
  if (line) jump(game.frames.findLastIndex((frame) => frame.line <= line));
};
document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.tagName === "SELECT") return;
  if (moves[event.key]) jump(moves[event.key]());
  else if (event.key === " " && event.target.tagName !== "BUTTON") togglePlay();
  else return;
  event.preventDefault();
};
element("backdrop").innerHTML = game.backdrop;
show(game.start);
