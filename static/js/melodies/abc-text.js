// The editor's text field, which marks a fault in place and knows where each note stands.

export const field = document.querySelector(".abc textarea");
const backdrop = document.querySelector(".abc pre");

// The server counts characters within a row, and the field counts UTF-16 units from its start.
export function locator(text) {
  const rows = text.split("\n");
  const starts = [0];
  for (const row of rows) starts.push(starts.at(-1) + row.length + 1);
  const isPlain = !/[\ud800-\udfff]/.test(text);
  const units = (row, column) => (isPlain ? column : [...rows[row - 1]].slice(0, column).join("").length);
  return (row, columns) => columns.map((column) => starts[row - 1] + units(row, column));
}

export function mark([start, end] = [0, 0]) {
  const fault = Object.assign(document.createElement("mark"), { textContent: field.value.slice(start, end) });
  backdrop.replaceChildren(field.value.slice(0, start), end > start ? fault : "", `${field.value.slice(end)}\n`);
}

export function select([start, end]) {
  field.setSelectionRange(start, end);
  field.focus({ preventScroll: true });
  const range = new Range();
  let left = start;
  for (const part of backdrop.childNodes) {
    const node = part.firstChild ?? part;
    if (left < node.length) {
      range.setStart(node, left);
      range.setEnd(node, left + 1);
      break;
    }
    left -= node.length;
  }
  const { top } = range.getBoundingClientRect();
  if (top < innerHeight * 0.4 || top > innerHeight - 120) scrollBy({ top: top - innerHeight * 0.6 });
}
