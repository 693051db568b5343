// Mouse, pen and fingers on the map. Points are in the canvas's pixels.

const SLIP = 5; // a press that moves no further is a click

// `on` has: move(across, down), zoom(factor, across, down), hover(point or nothing), click(point, event),
// draws(event), which says whether a drag draws an outline, outline(corners or nothing), enclose(corners, event).
export function followGestures(canvas, on) {
  const pressed = new Map();
  let gesture;
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    const isAlone = pressed.size === 1;
    gesture = { start: pointOf(event), moved: !isAlone, corners: isAlone && on.draws(event) ? [pointOf(event)] : undefined };
    on.outline();
  });

  canvas.addEventListener("pointermove", (event) => {
    const [before, point] = [pressed.get(event.pointerId), pointOf(event)];
    if (!before) return on.hover(point);
    gesture.moved ||= distance(gesture.start, point) > (event.pointerType === "touch" ? 2 * SLIP : SLIP);
    if (!gesture.moved) return;
    pressed.set(event.pointerId, point);
    if (gesture.corners) {
      if (distance(gesture.corners.at(-1), point) > SLIP) gesture.corners.push(point);
      return on.outline(gesture.corners);
    }
    const other = [...pressed.values()].find((one) => one !== point);
    if (other) on.zoom((distance(point, other) + 1) / (distance(before, other) + 1), (before[0] + other[0]) / 2, (before[1] + other[1]) / 2);
    on.move((point[0] - before[0]) / pressed.size, (point[1] - before[1]) / pressed.size);
  });

  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => {
      if (!pressed.delete(event.pointerId)) return;
      on.outline();
      if (type === "pointercancel") return;
      if (!gesture.moved) on.click(pointOf(event), event);
      else if (gesture.corners) on.enclose(gesture.corners, event);
    });
  }

  canvas.addEventListener("pointerleave", () => on.hover());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a touchpad comes as small steps with the control key.
      const steps = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      on.zoom(2 ** (-Math.min(Math.max(steps, -200), 200) / 250), ...pointOf(event));
    },
    { passive: false },
  );
}
