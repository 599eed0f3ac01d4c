"use strict";
// The graph of winning chances: a band for each seat, with marks on big luck and costly moves.
function chancesGraph(analysis, jump) {
  const graph = document.getElementById("graph");
  const last = analysis.length - 1;
  const NOTABLE = 0.03; // a smaller change in the chances earns no mark
  const GAP = 4; // between marks, in hundredths of the width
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
    .flatMap(({ steps }, index) => steps.map((step) => ({ index, step, size: Math.abs(step.luck ?? step.cost ?? 0) })))
    .filter(({ size }) => size >= NOTABLE)
    .sort((a, b) => b.size - a.size);
  // Luck and cost have a row each, and in a crowd the biggest is kept.
  const kept = [];
  for (const mark of marks) {
    const isInTheWay = ({ index, step }) =>
      (step.luck === null) === (mark.step.luck === null) && Math.abs(across(index - mark.index)) < GAP;
    if (!kept.some(isInTheWay)) kept.push(mark);
  }
  for (const { index, step } of kept) {
    const [look, sign] = step.luck === null ? ["costly", "?"] : step.luck > 0 ? ["lucky", "▲"] : ["unlucky", "▼"];
    const place = { x: `${across(index)}%`, y: look === "costly" ? "82%" : "18%" };
    const node = add(document.getElementById("graph-marks"), "text", { ...place, class: look, "data-index": index }, sign);
    add(node, "title", {}, `${step.player}: ${remark(step)}`);
  }
  const marked = kept.map(({ index }) => index).sort((a, b) => a - b);

  function scrub(event) {
    const { left, width } = graph.getBoundingClientRect();
    jump(Math.round((last * (event.clientX - left)) / width));
  }
  let isScrubbing = false;
  graph.onpointerdown = (event) => {
    const index = event.target.dataset.index;
    isScrubbing = index === undefined;
    graph.setPointerCapture(event.pointerId);
    if (isScrubbing) scrub(event);
    else jump(Number(index));
  };
  graph.onpointermove = (event) => isScrubbing && scrub(event);
  graph.onpointerup = graph.onpointercancel = () => (isScrubbing = false);

  return {
    markAfter: (index) => marked.find((each) => each > index) ?? index,
    markBefore: (index) => marked.findLast((each) => each < index) ?? index,
    // The graph is covered beyond `seen`, which would tell how the game ends.
    show(index, seen) {
      const { chances, steps } = analysis[index];
      document.getElementById("cursor").setAttribute("x", `${across(index)}%`);
      document.getElementById("unseen").setAttribute("x", `${seen === last ? 100 : across(seen)}%`);
      for (const node of graph.querySelectorAll("[data-index]")) {
        node.style.display = Number(node.dataset.index) > seen ? "none" : "";
      }
      document.querySelectorAll("#chances output").forEach((node, seat) => {
        node.value = `${(100 * chances[seat]).toFixed(1)}%`;
      });
      document.getElementById("remarks").textContent = steps.map(remark).join(" ");
    },
  };
}
