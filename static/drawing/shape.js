import { between, distance } from "descentlab/drawing/frame.js";

/**
 * @typedef {import("descentlab/drawing/painter.js").Painter} Painter
 * @typedef {import("descentlab/drawing/frame.js").Frame} Frame
 * @typedef {{points: Point[], steps: number[]}} Path
 */

const SHORTEST_SEGMENT = 1.2; // pixels; shorter ones cost time and show nothing

/** One shape in pixels. What is played is only ever added to, so a frame costs the same however long the run is. */
export class PlacedShape {
  /** @type {Point[]} */
  #points;
  /** @type {Path} */
  #line;
  /** @type {(Path & {brush: Brush, travelled: number})[]} */
  #strokes;
  #played = 0; // the last point of the line that has been painted
  #travelled = 0;

  /**
   * @param {Shape} shape
   * @param {Frame} frame
   */
  constructor(shape, frame) {
    this.shape = shape;
    this.frame = frame;
    this.labels = shape.labels;
    this.color = shape.brushes.at(-1)?.color ?? "";
    this.#points = shape.hasRows ? this.#row(Infinity) : pixels(shape.x, shape.y, frame);
    this.#line = shape.steps && !shape.hasRows ? this.#path(worthJoining(this.#points)) : { points: this.#points, steps: [] };
    this.#strokes = shape.brushes.map((brush) => ({ brush, travelled: 0, ...(brush.only ? this.#path(brush.only) : this.#line) }));
    /** Points on its visible part, for labels to keep off. */
    this.outline = shape.obstacle === "none" ? [] : shape.obstacle === "line" ? spread(this.#line.points, frame) : this.#inView();
  }

  /**
   * Where a label may sit, the most fitting place first.
   * @param {ShapeLabel} label
   */
  anchors({ along, only }) {
    if (!along.length) return this.#inView().slice(0, 4);
    const line = only ? spread(this.#path(only).points, this.frame) : this.outline;
    return line.length ? along.map((share) => line[Math.round(share * (line.length - 1))]) : [];
  }

  /**
   * On a cleared canvas, so playing starts again.
   * @param {Painter} painter
   */
  paintUnder(painter) {
    for (const { brush, points } of this.#layer("under")) painter.paint(brush, points);
    for (const stroke of this.#strokes) stroke.travelled = 0;
    this.#played = this.#travelled = 0;
  }

  /**
   * @param {Painter} painter
   * @param {number} playhead
   */
  paintPlayed(painter, playhead) {
    const reached = lastReached(this.#line.steps, playhead);
    if (reached <= this.#played) return;
    const [from, to] = [this.#line.steps[this.#played], this.#line.steps[reached]];
    for (const stroke of this.#layer("played")) {
      const { brush, points, steps } = stroke;
      const fresh = points.slice(countReached(steps, from - 1e-6), countReached(steps, to));
      stroke.travelled = painter.paint(brush, fresh, stroke.travelled);
      this.#travelled = Math.max(this.#travelled, stroke.travelled);
    }
    this.#played = reached;
  }

  /**
   * @param {Painter} painter
   * @param {number} playhead
   */
  paintOver(painter, playhead) {
    for (const { brush, points } of this.#layer("over")) painter.paint(brush, this.shape.hasRows ? this.#row(playhead) : points);
  }

  /**
   * @param {Painter} painter
   * @param {number} playhead
   * @param {Run | null} run the selected run, unthinned
   */
  paintHead(painter, playhead, run) {
    const { points, steps } = this.#line;
    if (!steps.length) return;
    const i = lastReached(steps, playhead);
    // Points too close to draw were dropped, so the move to the next one happens within its last step.
    const span = Math.min(1, steps[i + 1] - steps[i]);
    const share = i + 1 < steps.length ? (playhead - steps[i + 1]) / span + 1 : 0;
    let head = share > 0 ? between(points[i], points[i + 1], share) : points[i];
    if (share <= 0 && Number.isInteger(steps[i]) && run && this.shape.whole && !Number.isNaN(head[0])) {
      const k = Math.min(Math.floor(playhead), run.x.length - 1);
      head = this.frame.toPixels(run.x[k], run.y[k]);
    }
    for (const { brush } of this.#layer("head")) {
      painter.paint(brush, brush.form === "line" && share > 0 ? [points[i], head] : [head], this.#travelled);
    }
  }

  /** @param {Brush["layer"]} layer */
  #layer(layer) {
    return this.#strokes.filter(({ brush }) => brush.layer === layer);
  }

  /**
   * @param {ArrayLike<number>} indices
   * @returns {Path}
   */
  #path(indices) {
    return { points: Array.from(indices, (i) => this.#points[i]), steps: Array.from(indices, (i) => this.shape.steps?.[i] ?? i) };
  }

  #inView() {
    return this.#points.slice(0, 200).filter((point) => this.frame.holds(point));
  }

  /**
   * All rows may share one `x`.
   * @param {number} playhead
   */
  #row(playhead) {
    const { x, y } = this.shape;
    const steps = this.shape.steps ?? [0];
    const count = y.length / steps.length;
    const first = lastReached(steps, playhead) * count;
    const row = (/** @type {Numbers} */ all) => (all.length > count ? all.subarray(first, first + count) : all);
    return pixels(row(x), row(y), this.frame);
  }
}

/**
 * @param {Numbers} xs
 * @param {Numbers} ys
 * @param {Frame} frame
 */
function pixels(xs, ys, frame) {
  return Array.from(ys, (y, i) => frame.toPixels(xs[i], y));
}

/** @param {Point[]} points */
function worthJoining(points) {
  /** @type {number[]} */
  const kept = [];
  points.forEach((point, i) => {
    const isNear = i > 0 && distance(point, points[kept[kept.length - 1]]) < SHORTEST_SEGMENT;
    if (!isNear || i === points.length - 1) kept.push(i);
  });
  return kept;
}

/**
 * Points spread along the visible part of a line.
 * @param {Point[]} points
 * @param {Frame} frame
 */
function spread(points, frame) {
  /** @type {Point[]} */
  const found = [];
  for (let i = 0; i < points.length - 1 && found.length < 300; i++) {
    const segment = frame.clip(points[i], points[i + 1]);
    const pieces = segment ? Math.ceil(distance(...segment) / 10) : 0;
    for (let piece = 1; segment && piece <= pieces; piece++) {
      const point = between(...segment, piece / pieces);
      if (!found.length || distance(point, found[found.length - 1]) > 5) found.push(point);
    }
  }
  return found;
}

/**
 * How many of the rising `steps` the playhead has reached.
 * @param {ArrayLike<number>} steps
 * @param {number} playhead
 */
function countReached(steps, playhead) {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (steps[middle] <= playhead) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {ArrayLike<number>} steps
 * @param {number} playhead
 */
export function lastReached(steps, playhead) {
  return Math.max(0, countReached(steps, playhead) - 1);
}
