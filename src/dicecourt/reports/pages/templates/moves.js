"use strict";
// The list of moves: a line for each turn, in its player's colour.
function movesList(jump) {
  const list = element("moves");
  const ERRORS = [[0.08, "??"], [0.03, "?"], [0.015, "?!"]]; // the least cost of each mark
  const items = [];
  let line;
  game.frames.forEach((frame, step) => {
    if (!step) return;
    const before = game.frames[step - 1];
    if (frame.turn !== before.turn || frame.seat !== before.seat) {
      const item = Object.assign(document.createElement("li"), { className: `seat${frame.seat}`, title: game.names[frame.seat] });
      line = span("");
      item.append(span("number", frame.turn && frame.turn !== before.turn ? frame.turn : ""), span("badge", letterOf(frame.seat)), line);
      list.append(item);
    }
    const node = (items[step] = span(frame.ruled ? "ruled" : "", frame.event));
    node.dataset.step = step;
    const cost = Math.max(0, ...(game.analysis?.[step].steps ?? []).map((each) => each.cost ?? 0));
    const mark = ERRORS.find(([least]) => cost >= least)?.[1];
    if (mark) node.append(span("error", `${mark} ${percent(cost)}`));
    line.append(node, " ");
  });
  if (game.fault) {
    list.append(Object.assign(document.createElement("li"), { className: "illegal", textContent: `Line ${game.fault.line}: ${game.fault.text}` }));
  }
  list.onclick = ({ target }) => {
    const node = target.closest("[data-step]") ?? [...(target.closest("li")?.querySelectorAll("[data-step]") ?? [])].at(-1);
    if (node) jump(Number(node.dataset.step));
  };

  return {
    show(step) {
      list.querySelector(".current")?.classList.remove("current");
      items[step]?.classList.add("current");
      list.scrollTop = (items[step]?.offsetTop ?? 0) - list.clientHeight / 2;
    },
  };
}
