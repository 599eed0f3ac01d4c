"use strict";
// The graph of winning chances: a band for each seat, with marks on big luck and costly moves.
function chancesGraph(analysis, jump) {
  const graph = document.getElementById("graph");
  const last = analysis.length - 1;
  const NOTABLE = 0.03; // a smaller change in the chances earns no mark
  const REACH_PIXELS = 22; // a tap this near a mark goes to it
  const KEY = "▲▼ luck. A disc is a costly move by that player; the gold one cost a loser most.";
  const across = (index) => (100 * index) / Math.max(1, last);

  function add(parent, tag, attributes, text = "") {
    const node = document.createElementNS(graph.namespaceURI, tag);
    for (const name in attributes) node.setAttribute(name, attributes[name]);
    node.textContent = text;
    return parent.appendChild(node);
  }

  function remark({ action, luck, cost, best, turningPoint }) {
    const start = `${turningPoint ? "Turning point: " : ""}${action}`;
    if (luck !== null) return `${start}: luck ${luck < 0 ? "" : "+"}${luck.toFixed(3)}.`;
    if (cost === null) return "";
    return best ? `${start} cost ${cost.toFixed(3)}; better: ${best}.` : `${start}: best.`;
  }

  // Seat A is the top band. The last is drawn first, and each earlier one over it.
  const bands = document.getElementById("bands");
  for (let seat = analysis[0].chances.length - 1; seat >= 0; seat--) {
    const depth = (chances) => 100 * chances.slice(0, seat + 1).reduce((sum, each) => sum + each);
    const edge = analysis.map(({ chances }, index) => `${across(index).toFixed(3)},${depth(chances).toFixed(1)}`);
    add(bands, "polygon", { class: `seat${seat}`, points: `0,0 ${edge.join(" ")} 100,0` });
  }

  const marks = analysis
    .flatMap(({ steps }, index) => steps.map((step) => ({ index, step, isMove: step.luck === null, size: Math.abs(step.luck ?? step.cost ?? 0) })))
    .filter(({ size }) => size >= NOTABLE)
    .sort((a, b) => b.size - a.size);
  const worst = marks.find(({ isMove, step }) => isMove && analysis[last].chances[step.seat] < 1); // of those who did not win
  let kept = [];
  let uncovered = 0;

  // Luck and cost have a row each. In a crowd the biggest is kept, so a wider graph has more marks.
  function drawMarks() {
    const pixelsAStep = graph.getBoundingClientRect().width / Math.max(1, last);
    const layer = document.getElementById("graph-marks");
    kept = [];
    layer.replaceChildren();
    for (const mark of worst ? [worst, ...marks] : marks) {
      const { index, step, isMove, size } = mark;
      mark.radius = isMove ? (mark === worst ? 13 : Math.min(11, 6 + 40 * size)) : 7;
      if (kept.some((other) => other.isMove === isMove && Math.abs(index - other.index) * pixelsAStep < mark.radius + other.radius + 3)) continue;
      kept.push(mark);
      const look = isMove ? `costly seat${step.seat}${mark === worst ? " worst" : ""}` : step.luck > 0 ? "lucky" : "unlucky";
      const place = add(layer, "svg", { x: `${across(index)}%`, y: isMove ? "70%" : "18%" });
      const node = add(place, "g", { class: look, "data-index": index });
      if (isMove) add(node, "circle", { r: mark.radius });
      add(node, "text", {}, isMove ? String.fromCharCode(65 + step.seat) : step.luck > 0 ? "▲" : "▼");
      add(node, "title", {}, `${step.player}: ${remark(step)}`);
    }
    hideMarksToCome();
  }

  function hideMarksToCome() {
    for (const node of graph.querySelectorAll("[data-index]")) node.style.display = Number(node.dataset.index) > uncovered ? "none" : "";
  }
  new ResizeObserver(drawMarks).observe(graph);
  drawMarks();
  const marked = () => kept.map(({ index }) => index).sort((a, b) => a - b);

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
    markAfter: (index) => marked().find((each) => each > index) ?? index,
    markBefore: (index) => marked().findLast((each) => each < index) ?? index,
    // The graph is covered beyond `seen`, which would tell how the game ends.
    show(index, seen) {
      const { chances, steps } = analysis[index];
      document.getElementById("cursor").setAttribute("x", `${across(index)}%`);
      document.getElementById("unseen").setAttribute("x", `${seen === last ? 100 : across(seen)}%`);
      document.getElementById("hint").style.display = across(seen) < 12 ? "" : "none";
      uncovered = seen;
      hideMarksToCome();
      document.querySelectorAll("#chances output").forEach((node, seat) => {
        node.value = `${(100 * chances[seat]).toFixed(1)}%`;
      });
      document.getElementById("remarks").textContent = steps.map(remark).join(" ").trim() || KEY;
    },
  };
}
