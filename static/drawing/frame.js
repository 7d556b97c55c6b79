/** A rectangle of pixels and the part of the plane that it shows. */
export class Frame {
  /**
   * @param {number} left
   * @param {number} top
   * @param {number} width
   * @param {number} height
   * @param {Box} box
   */
  constructor(left, top, width, height, box) {
    this.left = left;
    this.top = top;
    this.width = width;
    this.height = height;
    this.box = box;
    this.xScale = width / (box[1] - box[0]);
    this.yScale = height / (box[3] - box[2]);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Point}
   */
  toPixels(x, y) {
    return [this.left + (x - this.box[0]) * this.xScale, this.top + (this.box[3] - y) * this.yScale];
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  toPlane([x, y]) {
    return [this.box[0] + (x - this.left) / this.xScale, this.box[3] - (y - this.top) / this.yScale];
  }

  /**
   * @param {Point} pixel
   * @param {number} slack
   */
  holds([x, y], slack = 0.5) {
    const across = x >= this.left - slack && x <= this.left + this.width + slack;
    return across && y >= this.top - slack && y <= this.top + this.height + slack;
  }

  /**
   * The part of a segment inside the frame. A diverging run reaches coordinates that a canvas cannot draw.
   * @param {Point} from
   * @param {Point} to
   * @returns {[Point, Point] | null}
   */
  clip(from, to) {
    if (this.holds(from) && this.holds(to)) return [from, to];
    if (!Number.isFinite(from[0] + from[1] + to[0] + to[1])) return null;
    // Measured from the nearer end, since the far one may have no digits left at the frame's size.
    const flipped = Math.hypot(...from) > Math.hypot(...to);
    const [near, far] = flipped ? [to, from] : [from, to];
    let [enter, leave] = [0, 1];
    for (const [axis, low, size] of [[0, this.left, this.width], [1, this.top, this.height]]) {
      const span = far[axis] - near[axis];
      const [a, b] = [(low - 0.5 - near[axis]) / span, (low + size + 0.5 - near[axis]) / span];
      enter = Math.max(enter, Math.min(a, b));
      leave = Math.min(leave, Math.max(a, b));
    }
    if (!(enter < leave) || Math.hypot(...near) > 1e12) return null;
    const [a, b] = [enter ? between(near, far, enter) : near, leave < 1 ? between(near, far, leave) : far];
    return flipped ? [b, a] : [a, b];
  }
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 * @returns {Point}
 */
export function between(from, to, share) {
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);
}
