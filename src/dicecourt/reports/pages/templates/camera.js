"use strict";
// Which part of the board is in view: it follows the action until the reader zooms or pans.
const camera = (() => {
  const board = document.getElementById("board");
  const followButton = document.getElementById("follow");
  const NAME_PIXELS = { least: 11.2, wanted: 13, leastOnDesktop: 7 };
  const MARGIN_PIXELS = 68; // around the action: enough to clear the buttons
  const desktop = matchMedia("(min-width: 900px) and (min-height: 560px)");
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
  const pointers = new Map();
  let subject; // { box, focuses, showsAll, labelSize, pace }. A focus is a box and a point, in the board's units
  let view; // { x, y, scale }: the centre, and pixels to a unit
  let goal; // where the view is heading
  let size;
  let following = true;
  let glide;

  const scaleToFit = ([, , width, height]) => Math.min(size.width / width, size.height / height);
  const centre = ([x, y, width, height]) => ({ x: x + width / 2, y: y + height / 2 });

  function draw(next) {
    view = next;
    const [width, height] = [size.width / view.scale, size.height / view.scale];
    board.setAttribute("viewBox", [view.x - width / 2, view.y - height / 2, width, height].join(" "));
  }

  function moveTo(next, smoothly) {
    cancelAnimationFrame(glide);
    goal = next;
    if (!smoothly || !view || calm.matches) return draw(next);
    const [from, start] = [view, performance.now()];
    const tick = () => {
      const part = 1 - (1 - Math.min(1, (performance.now() - start) / subject.pace)) ** 3;
      const between = (key) => from[key] + (next[key] - from[key]) * part;
      draw({ x: between("x"), y: between("y"), scale: between("scale") });
      if (part < 1) glide = requestAnimationFrame(tick);
    };
    tick();
  }

  function boxRound(boxes) {
    const [left, top] = [0, 1].map((axis) => Math.min(...boxes.map((box) => box[axis])));
    const [right, bottom] = [0, 1].map((axis) => Math.max(...boxes.map((box) => box[axis] + box[axis + 2])));
    return [left, top, right - left, bottom - top];
  }

  // The whole board if its names can be read, and otherwise the focuses. Names get smaller only if all of those must
  // show. If not, the point of the first is in view at least.
  function viewOfAction() {
    const { box, focuses, showsAll, labelSize } = subject;
    const [first] = focuses;
    const whole = scaleToFit(box);
    if (whole * labelSize >= (desktop.matches ? NAME_PIXELS.leastOnDesktop : NAME_PIXELS.least)) return { ...centre(box), scale: whole };
    const target = first ? boxRound(focuses) : box;
    if (showsAll && scaleToFit(target) * labelSize < NAME_PIXELS.wanted) return { ...centre(target), scale: scaleToFit(target) };
    const scale = clamp(scaleToFit(target), NAME_PIXELS.least / labelSize, NAME_PIXELS.wanted / labelSize);
    const along = (axis, pixels, old) => {
      const half = pixels / scale / 2;
      const margin = Math.min(half / 2, MARGIN_PIXELS / scale);
      const [low, high] = [target[axis], target[axis] + target[axis + 2]];
      // Stay still while the action is well in view: a camera that moves at every step is tiring.
      let at = low >= old - half + margin && high <= old + half - margin ? old : (low + high) / 2;
      if (first && !showsAll) at = clamp(at, first[axis + 4] - half + margin, first[axis + 4] + half - margin);
      const [start, end] = [Math.min(box[axis], low - margin / 2), Math.max(box[axis] + box[axis + 2], high + margin)];
      return end - start <= 2 * half ? (start + end) / 2 : clamp(at, start + half, end - half);
    };
    return { x: along(0, size.width, goal?.x), y: along(1, size.height, goal?.y), scale };
  }

  function setFollowing(on) {
    following = on;
    followButton.setAttribute("aria-pressed", on);
    if (on) moveTo(viewOfAction(), true);
  }

  function steer({ x, y, scale }) {
    const [left, top, width, height] = subject.box;
    setFollowing(false);
    moveTo({ x: clamp(x, left, left + width), y: clamp(y, top, top + height), scale }, false);
  }

  const pan = (right, down) => steer({ ...view, x: view.x + right / view.scale, y: view.y + down / view.scale });
  const showAll = () => steer({ ...centre(subject.box), scale: scaleToFit(subject.box) });

  // The point under `at`, a place in the window, stays where it is.
  function zoom(factor, at) {
    const whole = scaleToFit(subject.box);
    const scale = clamp(view.scale * factor, whole * 0.8, Math.max(whole * 6, 48 / subject.labelSize));
    const { x, y } = board.getBoundingClientRect();
    const [right, down] = at ? [at.x - x - size.width / 2, at.y - y - size.height / 2] : [0, 0];
    const shift = 1 / view.scale - 1 / scale;
    steer({ x: view.x + right * shift, y: view.y + down * shift, scale });
  }

  function grip() {
    const [first, second = first] = pointers.values();
    const spread = Math.hypot(first.x - second.x, first.y - second.y);
    return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, spread };
  }

  function measure() {
    const { width, height } = board.getBoundingClientRect();
    size = { width: Math.max(1, width), height: Math.max(1, height) };
  }

  board.onpointerdown = (event) => {
    if (event.button) return;
    board.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  };
  board.onpointermove = (event) => {
    const old = pointers.get(event.pointerId);
    if (!old) return;
    if (following && Math.hypot(event.clientX - old.x, event.clientY - old.y) < 4) return; // a tap, not a drag
    const before = grip();
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    const after = grip();
    pan(before.x - after.x, before.y - after.y);
    if (before.spread && after.spread) zoom(after.spread / before.spread, after);
  };
  board.onpointerup = board.onpointercancel = (event) => pointers.delete(event.pointerId);
  board.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 33 : 1) * (event.ctrlKey ? 5 : 1); // ctrl: a touchpad's pinch
    zoom(Math.exp(-clamp(pixels, -200, 200) / 400), { x: event.clientX, y: event.clientY });
  }, { passive: false });
  followButton.onclick = () => (following ? showAll() : setFollowing(true));
  document.getElementById("zoom-in").onclick = () => zoom(1.4);
  document.getElementById("zoom-out").onclick = () => zoom(1 / 1.4);
  new ResizeObserver(() => {
    measure();
    if (subject) moveTo(following ? viewOfAction() : goal, false);
  }).observe(board);
  measure();

  return {
    watch(next) {
      subject = next;
      if (following) moveTo(viewOfAction(), true);
    },
    keys: {
      "+": () => zoom(1.4),
      "=": () => zoom(1.4),
      "-": () => zoom(1 / 1.4),
      0: showAll,
      f: () => setFollowing(true),
      w: () => pan(0, -60),
      a: () => pan(-60, 0),
      s: () => pan(0, 60),
      d: () => pan(60, 0),
    },
  };
})();
