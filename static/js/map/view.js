// Which part of the map is in view, and which melodies lie where on the screen. On the map, y points up.

const MARGIN = 48;
const LARGEST_SCALE = 400; // pixels to the map's unit

export class View {
  width = 0;
  height = 0;
  centre = [0, 0];
  scale = 1;

  constructor(x, y) {
    [this.x, this.y] = [Float32Array.from(x), Float32Array.from(y)];
    this.all = [...x.keys()];
    this.bounds = this.boundsOf(this.all);
  }

  across(row) {
    return (this.x[row] - this.centre[0]) * this.scale + this.width / 2;
  }

  down(row) {
    return (this.centre[1] - this.y[row]) * this.scale + this.height / 2;
  }

  onMap(across, down) {
    return [this.centre[0] + (across - this.width / 2) / this.scale, this.centre[1] - (down - this.height / 2) / this.scale];
  }

  shows(row, margin = 0) {
    return Math.abs(this.x[row] - this.centre[0]) * this.scale <= this.width / 2 - margin && Math.abs(this.y[row] - this.centre[1]) * this.scale <= this.height / 2 - margin;
  }

  boundsOf(rows) {
    return [this.x, this.y].map((axis) => [Math.min, Math.max].map((most) => rows.reduce((so, row) => most(so, axis[row]), axis[rows[0]])));
  }

  scaleFor([[left, right], [bottom, top]], leastSpan) {
    const room = (pixels) => Math.max(pixels - 2 * MARGIN, MARGIN);
    return Math.min(room(this.width) / Math.max(right - left, leastSpan), room(this.height) / Math.max(top - bottom, leastSpan));
  }

  // A few melodies are shown with their surroundings.
  fit(rows) {
    const bounds = this.boundsOf(rows);
    this.scale = Math.max(this.scaleFor(bounds, 15), this.scaleFor(this.bounds, 2));
    this.centre = bounds.map(([low, high]) => (low + high) / 2);
  }

  // The centre stays over the map, so that it cannot be lost.
  move(across, down) {
    const wanted = this.onMap(this.width / 2 - across, this.height / 2 - down);
    this.centre = this.bounds.map(([low, high], axis) => Math.min(Math.max(wanted[axis], low), high));
  }

  zoom(factor, across = this.width / 2, down = this.height / 2) {
    const before = this.scale;
    this.scale = Math.max(Math.min(before * factor, LARGEST_SCALE), this.scaleFor(this.bounds, 2) / 2);
    const shift = 1 - this.scale / before;
    this.move((across - this.width / 2) * shift, (down - this.height / 2) * shift);
  }

  reveal(row) {
    if (!this.shows(row, MARGIN / 2)) this.centre = [this.x[row], this.y[row]];
  }

  // The row with the lowest finite `cost(across, down, row)`, which is given the way to it from a point.
  best(rows, [across, down], cost) {
    let [found, lowest] = [undefined, Infinity];
    for (const row of rows) {
      const own = cost(this.across(row) - across, this.down(row) - down, row);
      if (own < lowest) [found, lowest] = [row, own];
    }
    return found;
  }

  nearest(rows, point, reach = Infinity) {
    return this.best(rows, point, (a, d) => (a * a + d * d <= reach * reach ? a * a + d * d : Infinity));
  }

  // The next melody in a direction. Of several in one spot, each comes in its turn.
  beside(rows, from, [right, below]) {
    return this.best(rows, [this.across(from), this.down(from)], (a, d, row) => {
      const ahead = a * right + d * below;
      const isAhead = a || d ? ahead > 0 : (row - from) * (right + below) > 0;
      return isAhead ? ahead + 2 * Math.abs(a * below - d * right) + 1e-9 * Math.abs(row - from) : Infinity;
    });
  }

  within(rows, outline) {
    return rows.filter((row) => {
      const [across, down] = [this.across(row), this.down(row)];
      let inside = false;
      for (let n = 0, m = outline.length - 1; n < outline.length; m = n++) {
        const [from, to] = [outline[m], outline[n]];
        if (from[1] > down === to[1] > down) continue;
        if (across < from[0] + ((down - from[1]) / (to[1] - from[1])) * (to[0] - from[0])) inside = !inside;
      }
      return inside;
    });
  }
}
