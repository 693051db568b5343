// Shows the pages of a melody's scans, one at a time. Buttons, keys, Ctrl with the wheel, and two fingers zoom.

const STEP = 1.4;
const [LEAST, MOST] = [0.2, 12]; // 1 fits the width
const viewer = document.querySelector(".viewer");
const [frame, list, shown] = [".frame", "select", "output"].map((part) => viewer.querySelector(part));
const button = (name) => viewer.querySelector(`[name="${name}"]`);
const image = Object.assign(new Image(), { draggable: false, loading: "lazy" });
let zoom = 1;

// The point of the frame at x, y stays where it is.
function zoomTo(wanted, x = frame.clientWidth / 2, y = frame.scrollTop ? frame.clientHeight / 2 : 0) {
  const factor = Math.min(MOST, Math.max(LEAST, wanted)) / zoom;
  const [left, top] = [(frame.scrollLeft + x) * factor - x, (frame.scrollTop + y) * factor - y];
  zoom *= factor;
  image.style.width = `${zoom * 100}%`;
  shown.value = `${Math.round(zoom * 100)}%`;
  frame.scrollTo(left, top);
}

function zoomAt(wanted, clientX, clientY) {
  const { left, top } = frame.getBoundingClientRect();
  zoomTo(wanted, clientX - left, clientY - top);
}

function turnTo(index) {
  list.selectedIndex = Math.min(list.length - 1, Math.max(0, index));
  Object.assign(image, { src: list.value, alt: list.selectedOptions[0].text });
  button("back").ariaDisabled = list.selectedIndex === 0;
  button("on").ariaDisabled = list.selectedIndex === list.length - 1;
  frame.scrollTo(0, 0);
}

const commands = {
  back: () => turnTo(list.selectedIndex - 1),
  on: () => turnTo(list.selectedIndex + 1),
  in: () => zoomTo(zoom * STEP),
  out: () => zoomTo(zoom / STEP),
  fit: () => zoomTo(1),
  full: () => (document.fullscreenElement ? document.exitFullscreen() : viewer.requestFullscreen()),
};
const keys = { "+": commands.in, "=": commands.in, "-": commands.out, 0: commands.fit, PageUp: commands.back, PageDown: commands.on };

viewer.addEventListener("click", ({ target }) => commands[target.closest("button")?.name]?.());
viewer.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.target === list || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
list.addEventListener("change", () => turnTo(list.selectedIndex));
frame.addEventListener("dblclick", ({ clientX, clientY }) => zoomAt(zoom > 1.01 ? 1 : 2.5, clientX, clientY));
frame.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoomAt(zoom * Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 120), event.clientX, event.clientY);
});
image.addEventListener("pointerdown", ({ pointerId }) => image.setPointerCapture(pointerId));
image.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
  if (pointerType === "mouse" && buttons === 1) frame.scrollBy(-movementX, -movementY);
});

let spread; // between two fingers
frame.addEventListener("touchstart", () => (spread = undefined), { passive: true });
frame.addEventListener("touchmove", (event) => {
  if (event.touches.length !== 2) return;
  if (event.cancelable) event.preventDefault();
  const [a, b] = event.touches;
  const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  if (spread) zoomAt((zoom * now) / spread, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
  spread = now;
});

for (const { dataset: { scan, pages, name } } of document.querySelectorAll("[data-scan]")) {
  for (let page = 1; page <= pages; page++) list.add(new Option(pages > 1 ? `${name}, page ${page}` : name, `${scan}${page}/`));
}
if (list.length) {
  viewer.hidden = false;
  viewer.querySelector(".turning").hidden = list.length === 1;
  button("full").hidden = !document.fullscreenEnabled;
  frame.append(image);
  turnTo(0);
  zoomTo(1);
}
