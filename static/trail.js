import { between, distance } from "descentlab/frame.js";

/** @typedef {import("descentlab/pen.js").Pen} Pen */

const TANGLED = 14; // frame widths of path, past which thick lines and halos hide more than they show

/** One run in pixels. Its bright part is only ever added to, so a frame costs the same however long the run is. */
export class Trail {
  /** @type {Point[]} */
  points = [];
  /** @type {number[]} */
  steps = [];
  #drawn = 0;
  #travelled = 0;

  /**
   * @param {Mark} mark
   * @param {import("descentlab/frame.js").Frame} frame
   * @param {boolean} dotted whether each iterate gets a dot
   */
  constructor(mark, frame, dotted) {
    this.mark = mark;
    this.dotted = dotted;
    this.width = mark.selected ? 2.2 : 1.8;
    const count = mark.x.length;
    /** @type {Point} */
    let kept = [NaN, NaN];
    for (let i = 0; i < count; i++) {
      const point = frame.toPixels(mark.x[i], mark.y[i]);
      if (distance(point, kept) < 1.2 && i < count - 1) continue;
      this.points.push((kept = point));
      this.steps.push(mark.steps[i]);
    }
    // Where it leaves the frame for good, if it does.
    const lastIn = this.points.findLastIndex((point) => frame.holds(point));
    const leaving = lastIn >= 0 && lastIn < this.points.length - 1;
    this.exit = leaving ? frame.clip(this.points[lastIn], this.points[lastIn + 1]) : null;
    this.exitStep = this.steps[lastIn + 1];
    // The later steps of a run that swings ever wider would only scribble across the picture.
    const reach = (/** @type {Point} */ point) => distance(point, this.points[lastIn]);
    const runsAway = leaving && reach(kept) > 100 * Math.max(reach(this.points[0]), frame.width);
    if (runsAway) this.points.length = this.steps.length = lastIn + 2;
    const seen = this.points.slice(1).map((point, i) => frame.clip(this.points[i], point)).filter((segment) => !!segment);
    const length = seen.reduce((sum, segment) => sum + distance(...segment), 0);
    this.tangled = seen.length > 50 && length > TANGLED * frame.width;
  }

  /**
   * The whole run, faintly. The bright part starts again.
   * @param {Pen} pen
   */
  drawAhead(pen) {
    const alpha = this.tangled ? 0.25 : 0.55;
    if (this.dotted && !this.tangled) pen.use("paper", { width: 3, alpha: 0.35 }).line(this.points);
    pen.use(this.mark.color, { width: this.tangled ? 1 / pen.style.zoom : 1, alpha }).line(this.points);
    if (this.exit) pen.arrowhead(...this.exit, 12);
    if (this.dotted) pen.use(this.mark.color, { alpha }).dots(this.#spaced(0, Math.min(this.points.length - 1, 60)), 2);
    this.#drawn = this.#travelled = 0;
  }

  /**
   * @param {Pen} pen
   * @param {number} playhead
   */
  drawUpTo(pen, playhead) {
    const [from, to] = [this.#drawn, lastReached(this.steps, playhead)];
    if (to <= from) return;
    const { color, dash } = this.mark;
    const calm = !this.tangled;
    const fresh = this.points.slice(from, to + 1);
    if (calm && this.dotted) pen.use("paper", { width: this.width + 2, alpha: 0.7 }).line(fresh);
    pen.use(color, calm ? { width: this.width, dash } : { width: 1, alpha: 0.85 });
    this.#travelled = pen.line(fresh, this.#travelled);
    if (this.dotted) pen.use(color).dots(this.#spaced(from, to), calm ? 3 : 1.7);
    if (this.exit && playhead >= this.exitStep) pen.use(color).arrowhead(...this.exit, 16);
    this.#drawn = to;
  }

  /**
   * The step under way and the dot at its tip.
   * @param {Pen} pen
   * @param {number} playhead
   * @param {Point | null} exact the iterate at the playhead, if thinning may have dropped it
   */
  drawHead(pen, playhead, exact) {
    const i = lastReached(this.steps, playhead);
    const [here, next] = [this.points[i], this.points[i + 1]];
    // Points too close to draw were dropped, so the move to the next one happens within its last step.
    const share = next ? playhead - (this.steps[i + 1] - 1) : 0;
    const head = share > 0 ? between(here, next, share) : (exact ?? here);
    if (share > 0) pen.use(this.mark.color, { width: this.width, dash: this.mark.dash }).line([here, head], this.#travelled);
    const radius = (this.dotted ? 5.5 : 4) + Number(this.mark.selected) / 2;
    pen.use("paper").dots([head], radius + 1.8);
    pen.use(this.mark.color).dots([head], radius);
  }

  /**
   * The iterates that are far enough from the one before to be seen as dots.
   * @param {number} from
   * @param {number} to
   */
  #spaced(from, to) {
    return this.points.slice(from, to + 1).filter((point, i) => !(distance(point, this.points[from + i - 1] ?? [NaN, NaN]) < 5));
  }
}

/**
 * The index of the last of the rising `steps` that the playhead has reached.
 * @param {ArrayLike<number>} steps
 * @param {number} playhead
 */
export function lastReached(steps, playhead) {
  let [low, high] = [0, steps.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (steps[middle] <= playhead) low = middle;
    else high = middle - 1;
  }
  return low;
}
