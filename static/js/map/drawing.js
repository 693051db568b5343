// Paints the map. Dots are written straight into the pixels, which is many times as fast as a path for each.

const [PAPER, FAINT, INK, ACCENT] = ["#fffefb", "#e2ddd1", "#1c1a17", "#7a2340"];
const MOST_LABELS = 24;
const LONGEST_LABEL = 28;
const LARGE_DOT = 3; // from this radius on, single dots matter, and a label moves aside for them
const ASIDE = Array.from({ length: 16 }, (_, n) => [-4 * n, 4 * n + 4]).flat(); // the nearest first

const pixelOf = (colour) => new Uint32Array(Uint8Array.from([...colour.match(/\w\w/g), "ff"], (part) => parseInt(part, 16)).buffer)[0];

// The pixels of a disc or a ring as offsets in the image, each with how much of it is covered, out of 256.
function stampOf(radius, hole, width) {
  const [offsets, covers, reach] = [[], [], Math.ceil(radius)];
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const distance = Math.hypot(x, y);
      const cover = Math.min(radius + 0.5 - distance, hole ? distance - hole + 0.5 : 1, 1);
      if (cover < 0.1) continue;
      offsets.push(y * width + x);
      covers.push(cover * 256);
    }
  }
  return { offsets: Int32Array.from(offsets), covers: Int32Array.from(covers), reach };
}

export class Painter {
  constructor(canvas, view, { groups, names, colours, ring, labelled }, lit) {
    Object.assign(this, { canvas, view, groups, names, labelled, context: canvas.getContext("2d", { alpha: false }) });
    const palette = colours.map(pixelOf);
    const [unknown, isLit] = [pixelOf(ring), new Set(lit)];
    this.colours = Uint32Array.from(groups, (group) => palette[group] ?? unknown);
    this.faint = view.all.filter((row) => !isLit.has(row));
    this.rings = lit.filter((row) => groups[row] < 0);
    this.discs = lit.filter((row) => groups[row] >= 0);
    const sizes = new Int32Array(names.length);
    for (const row of this.discs) sizes[groups[row]]++;
    this.largestFirst = [...labelled.keys()].sort((a, b) => sizes[b] - sizes[a]);
    this.counts = new Int32Array(names.length + 1); // of the lit melodies in view; the last is of those in no group
  }

  resize(width, height) {
    this.ratio = Math.min(devicePixelRatio, 2);
    [this.canvas.width, this.canvas.height] = [width, height].map((side) => Math.max(Math.round(side * this.ratio), 1));
    this.image = this.context.createImageData(this.canvas.width, this.canvas.height);
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  // `covers` are the boxes of whatever lies over the canvas.
  paint({ selected, pointed, outline, covers }) {
    const { view, context, ratio, counts, groups } = this;
    let inView = 0;
    counts.fill(0);
    for (const row of this.discs) if (view.shows(row)) counts[groups[row]]++, inView++;
    for (const row of this.rings) if (view.shows(row)) counts[counts.length - 1]++, inView++;
    const radiusFor = (count) => Math.min(Math.max(0.25 * Math.sqrt((view.width * view.height) / (count + 1)), 0.9), 5.5);
    const radius = Math.min(radiusFor(inView), Math.max(view.scale / 3, this.faint.length ? 4 : 1.6, radiusFor(view.all.length)));
    this.pixels.fill(pixelOf(PAPER));
    this.stamp(this.faint, Math.min(radius, Math.max(view.scale / 3, radiusFor(view.all.length))), 0, pixelOf(FAINT));
    this.stamp(selected, radius + 3.5, radius + 1.5, pixelOf(ACCENT));
    this.stamp(this.rings, radius, radius > 2 ? radius - 1.3 : 0);
    this.stamp(this.discs, radius, 0);
    context.putImageData(this.image, 0, 0);
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    this.label(radius, covers);
    if (pointed !== undefined) this.stroke(INK, () => context.arc(view.across(pointed), view.down(pointed), radius + 6, 0, 2 * Math.PI));
    if (outline) this.stroke(ACCENT, () => outline.forEach((corner) => context.lineTo(...corner)));
  }

  stamp(rows, radius, hole, oneColour) {
    const { view, ratio, pixels, colours } = this;
    const { width, height } = this.image;
    const { offsets, covers, reach } = stampOf(radius * ratio, hole * ratio, width);
    for (const row of rows) {
      const x = Math.round(view.across(row) * ratio);
      const y = Math.round(view.down(row) * ratio);
      if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
      const colour = oneColour ?? colours[row];
      for (let n = 0; n < offsets.length; n++) {
        // Red and blue are mixed in one step, and green in another.
        const at = y * width + x + offsets[n];
        const cover = covers[n];
        const outer = ((colour & 0xff00ff) * cover + (pixels[at] & 0xff00ff) * (256 - cover)) >>> 8;
        const green = ((colour & 0xff00) * cover + (pixels[at] & 0xff00) * (256 - cover)) >>> 8;
        pixels[at] = 0xff000000 | (outer & 0xff00ff) | (green & 0xff00);
      }
    }
  }

  // The groups with melodies in view: the largest first if they are labelled, otherwise in their own order.
  groupsInView() {
    const groups = [];
    for (let group = 0; group < this.names.length; group++) if (this.counts[group]) groups.push(group);
    return this.labelled.length ? groups.sort((a, b) => this.counts[b] - this.counts[a]) : groups;
  }

  label(radius, covers) {
    const { view, context, labelled } = this;
    const taken = [];
    Object.assign(context, { font: "12px system-ui, sans-serif", textAlign: "center" });
    const dots = radius < LARGE_DOT ? [] : [...this.discs, ...this.rings].filter((row) => view.shows(row));
    let tried = 0;
    for (const group of this.largestFirst) {
      if (!this.counts[group] || !view.shows(labelled[group])) continue;
      if (taken.length === MOST_LABELS || tried++ === 4 * MOST_LABELS) break;
      const whole = this.names[group];
      const name = whole.length > LONGEST_LABEL ? `${whole.slice(0, LONGEST_LABEL - 1)}…` : whole;
      const half = context.measureText(name).width / 2 + 4;
      const [x, above] = [Math.min(Math.max(view.across(labelled[group]), half), view.width - half), view.down(labelled[group]) - radius - 12];
      const heights = dots.filter((row) => Math.abs(view.across(row) - x) < half + radius).map((row) => view.down(row));
      const isCovered = (at) => covers.some(({ left, top, right, bottom }) => x + half > left && x - half < right && at + 4 > top && at - 12 < bottom);
      const open = ASIDE.map((by) => above + by).filter((at) => at >= 12 && at <= view.height - 4 && !isCovered(at));
      const y = open.find((at) => heights.every((height) => Math.abs(height - at + 4) >= 8 + radius)) ?? open[0];
      if (y === undefined || taken.some(([a, b, other]) => Math.abs(x - a) < half + other && Math.abs(y - b) < 22)) continue;
      taken.push([x, y, half]);
      // A label that has moved may stand nearer to another group, so a line leads to its own.
      if (Math.abs(y - above) > 4) this.lead(labelled[group], y < above + 12 ? y + 4 : y - 12);
      context.fillStyle = `${PAPER}d0`;
      context.fillRect(x - half + 1, y - 12, 2 * half - 2, 16);
      context.fillStyle = INK;
      context.fillText(name, x, y);
    }
  }

  lead(row, y) {
    const { view, context } = this;
    this.stroke(INK, () => [view.down(row), y].forEach((at) => context.lineTo(view.across(row), at)), 1);
  }

  stroke(colour, trace, lineWidth = 2) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth });
    this.context.beginPath();
    trace();
    this.context.closePath();
    this.context.stroke();
  }
}
