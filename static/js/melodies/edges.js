// Where a staff's drawing, or a part of it, begins and ends in the window.
// Some pages enlarge the notation with the CSS property `zoom`, which WebKit leaves out of what it measures.
export function edgesOf(part) {
  const drawing = part.closest(".staff > svg");
  const { width, zoom } = getComputedStyle(drawing);
  const leftOut = (Number.parseFloat(width) * zoom) / drawing.getBoundingClientRect().width;
  const { left, right } = part.getBoundingClientRect();
  return { left: left * leftOut, right: right * leftOut };
}
