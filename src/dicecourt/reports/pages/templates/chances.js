"use strict";
// The graph of the chances of winning, with the costliest errors in two rows beneath it.
function chancesGraph(analysis, turns, jump) {
  const graph = document.getElementById("graph");
  const last = analysis.length - 1;
  const HEIGHT = 104; // of the plot, in pixels
  const ROWS = [HEIGHT + 24, HEIGHT + 45];
  const NOTABLE = 0.03; // a smaller error earns no disc
  const REACH_PIXELS = 22; // a tap this near a disc goes to it
  const across = (index) => (100 * index) / Math.max(1, last);

  function add(parent, tag, attributes, text = "") {
    const node = document.createElementNS(graph.namespaceURI, tag);
    for (const name in attributes) node.setAttribute(name, attributes[name]);
    node.textContent = text;
    return parent.appendChild(node);
  }

  function remark({ action, luck, cost, best, turningPoint }) {
    const start = `${turningPoint ? "Turning point: " : ""}${action}`;
    if (luck !== null) return `${start}: luck ${luck <= -0.0005 ? "-" : "+"}${percent(Math.abs(luck))}.`;
    if (cost === null) return "";
    return best ? `${start} cost ${percent(cost)}; better: ${best}.` : `${start}: best.`;
  }

  // A point for each turn is calmer than one for each event. Two players share one line, with A ahead above the middle.
  function drawLines() {
    const plot = document.getElementById("plot");
    const ends = turns.flatMap((turn, index) => (index && turn === turns[index + 1] ? [] : [index]));
    const line = (height) => ends.map((index) => `${across(index).toFixed(2)},${(100 - 100 * height(analysis[index].chances)).toFixed(1)}`).join(" ");
    add(plot, "rect", { width: 100, height: 100 });
    if (analysis[0].chances.length > 2) {
      analysis[0].chances.forEach((_, seat) => add(plot, "polyline", { class: `seat${seat}`, points: line((chances) => chances[seat]) }));
      return;
    }
    const points = line(([first]) => first);
    for (const seat of [0, 1]) {
      const half = add(plot, "svg", { y: 50 * seat, width: 100, height: 50, viewBox: `0 ${50 * seat} 100 50` });
      add(half, "polygon", { class: `seat${seat}`, points: `0,50 ${points} 100,50` });
      add(half, "polyline", { class: `seat${seat}`, points });
    }
  }

  function drawAxes() {
    const axes = document.getElementById("axes");
    const every = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000].find((step) => turns[last] - turns[0] <= 7 * step) ?? 10000;
    turns.forEach((turn, index) => {
      if (!turn || turn % every || turn === turns[index - 1] || across(index) > 97) return;
      add(axes, "line", { x1: `${across(index)}%`, x2: `${across(index)}%`, y2: HEIGHT });
      add(axes, "text", { x: `${across(index)}%`, y: HEIGHT + 11 }, turn);
    });
    add(axes, "line", { class: "middle", x2: "100%", y1: HEIGHT / 2, y2: HEIGHT / 2 });
    add(axes, "text", { class: "share", x: 3, y: HEIGHT / 2 - 4 }, "50%");
  }

  const errors = analysis
    .flatMap(({ steps }, index) => steps.map((step) => ({ index, step })))
    .filter(({ step }) => step.cost >= NOTABLE)
    .sort((a, b) => b.step.cost - a.step.cost);
  const worst = errors.find(({ step }) => analysis[last].chances[step.seat] < 1); // of those who did not win
  let uncovered = 0;

  // In a crowd the biggest are kept. With two rows, the worst and the biggest of all can always both be.
  function drawMarks() {
    const pixelsAStep = graph.getBoundingClientRect().width / Math.max(1, last);
    const layer = document.getElementById("graph-marks");
    const kept = [];
    layer.replaceChildren();
    for (const error of new Set(worst ? [worst, ...errors] : errors)) {
      const { index, step } = error;
      const radius = error === worst ? 10 : Math.min(10, 6.5 + 25 * step.cost);
      const isFree = (y) => !kept.some((other) => other.y === y && Math.abs(index - other.index) * pixelsAStep < radius + other.radius + 1);
      const y = ROWS.find(isFree);
      if (!y) continue;
      kept.push({ index, y, radius });
      const place = add(layer, "svg", { x: `${across(index)}%`, y });
      const node = add(place, "g", { class: `costly seat${step.seat}${error === worst ? " worst" : ""}`, "data-index": index });
      add(node, "circle", { r: radius });
      add(node, "text", {}, letterOf(step.seat));
      add(node, "title", {}, `${step.player}: ${remark(step)}`);
    }
    graph.setAttribute("height", Math.max(HEIGHT + 14, ...kept.map(({ y }) => y + 12)));
    hideMarksToCome();
  }

  function hideMarksToCome() {
    for (const node of graph.querySelectorAll("[data-index]")) node.style.display = Number(node.dataset.index) > uncovered ? "none" : "";
  }
  for (const id of ["plot", "unseen", "cursor"]) document.getElementById(id).setAttribute("height", HEIGHT);
  drawLines();
  drawAxes();
  drawMarks();
  addEventListener("resize", drawMarks);
  const marked = errors.map(({ index }) => index).sort((a, b) => a - b);

  function markNear({ clientX, clientY }) {
    let nearest = { distance: REACH_PIXELS };
    for (const node of graph.querySelectorAll("[data-index]")) {
      const { x, y, width, height } = node.getBoundingClientRect();
      const distance = Math.hypot(clientX - x - width / 2, clientY - y - height / 2);
      if (width && distance < nearest.distance) nearest = { distance, index: Number(node.dataset.index) };
    }
    return nearest.index;
  }

  function stepAt({ clientX }) {
    const { left, width } = graph.getBoundingClientRect();
    return Math.round((last * (clientX - left)) / width);
  }
  let press;
  graph.onpointerdown = (event) => {
    press = { x: event.clientX };
    graph.setPointerCapture(event.pointerId);
    jump(markNear(event) ?? stepAt(event));
  };
  graph.onpointermove = (event) => {
    if (press && (press.isDrag ||= Math.abs(event.clientX - press.x) > 6)) jump(stepAt(event));
  };
  graph.onpointerup = graph.onpointercancel = () => (press = null);

  return {
    markAfter: (index) => marked.find((each) => each > index) ?? index,
    markBefore: (index) => marked.findLast((each) => each < index) ?? index,
    // The graph is covered beyond `seen`, which would tell how the game ends.
    show(index, seen) {
      const { chances, steps } = analysis[index];
      document.getElementById("cursor").setAttribute("x", `${across(index)}%`);
      document.getElementById("unseen").setAttribute("x", `${seen === last ? 100 : across(seen)}%`);
      document.getElementById("hint").style.display = across(seen) < 12 ? "" : "none";
      uncovered = seen;
      hideMarksToCome();
      document.querySelectorAll("#chances output").forEach((node, seat) => (node.value = percent(chances[seat])));
      document.getElementById("remarks").textContent = steps.map(remark).join(" ").trim();
    },
  };
}
