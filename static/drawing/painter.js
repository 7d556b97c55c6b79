import { between, distance } from "descentlab/drawing/frame.js";

const SEGMENTS_PER_STROKE = 48; // one long tangled path takes far longer to rasterize than its pieces do

/** Draws simple shapes in pixels, inside a frame. */
export class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("descentlab/drawing/frame.js").Frame} frame
   * @param {Style} style
   */
  constructor(context, frame, style) {
    this.context = context;
    this.frame = frame;
    this.style = style;
    context.lineJoin = "round";
  }

  /**
   * @param {string} role
   * @param {{width?: number, dash?: number[], alpha?: number}} look
   */
  use(role, { width = 1.5, dash = [], alpha = 1 } = {}) {
    const { context, style } = this;
    context.strokeStyle = context.fillStyle = style.color(role);
    context.lineWidth = width * style.zoom || 1; // 0 is a hairline
    context.globalAlpha = alpha;
    context.setLineDash(dash.map((length) => length * style.zoom));
    context.lineDashOffset = 0;
    return this;
  }

  /**
   * @param {Brush} brush
   * @param {Point[]} points
   * @param {number} travelled the length of a line already drawn
   * @returns {number} that length now
   */
  paint(brush, points, travelled = 0) {
    const { form, size } = brush;
    this.use(brush.color, brush);
    if (form === "line") return this.line(points, travelled);
    if (form === "area") this.polygon(points);
    else if (form === "arrow" || form === "arrowhead") {
      const shaft = points.length > 1 ? this.frame.clip(points[0], points[1]) : null;
      if (shaft && form === "arrow") this.#arrow(...shaft, size);
      else if (shaft) this.#arrowhead(...shaft, size * this.style.zoom);
    } else this.dots(points, size, form);
    return travelled;
  }

  /**
   * @param {Point[]} points
   * @param {number} travelled the length already drawn, so that dashes carry on
   */
  line(points, travelled = 0) {
    const { context } = this;
    for (let first = 0; first < points.length - 1; first += SEGMENTS_PER_STROKE) {
      let at = null;
      context.beginPath();
      context.lineDashOffset = travelled;
      for (let i = first; i < Math.min(first + SEGMENTS_PER_STROKE, points.length - 1); i++) {
        const segment = this.frame.clip(points[i], points[i + 1]);
        if (!segment) continue;
        if (segment[0] !== at) context.moveTo(...segment[0]);
        context.lineTo(...(at = segment[1]));
        travelled += distance(...segment);
      }
      context.stroke();
    }
    return travelled;
  }

  /** @param {Point[]} points */
  polygon(points) {
    const { context, frame } = this;
    context.save();
    context.beginPath();
    context.rect(frame.left, frame.top, frame.width, frame.height);
    context.clip();
    context.beginPath();
    for (const [x, y] of points) context.lineTo(Math.max(-1e5, Math.min(x, 1e5)), Math.max(-1e5, Math.min(y, 1e5)));
    context.fill();
    context.restore();
  }

  /**
   * @param {Point[]} points
   * @param {number} radius
   * @param {Brush["form"]} shape
   */
  dots(points, radius, shape = "dot") {
    const { context } = this;
    const r = radius * this.style.zoom;
    for (const point of points) {
      if (!this.frame.holds(point)) continue;
      const [x, y] = point;
      context.beginPath();
      if (shape === "cross") {
        for (const lean of [-r, r]) {
          context.moveTo(x - r, y - lean);
          context.lineTo(x + r, y + lean);
        }
      } else context.arc(x, y, r, 0, 2 * Math.PI);
      if (shape === "dot") context.fill();
      else context.stroke();
    }
  }

  /**
   * @param {Point} from
   * @param {Point} tip
   * @param {number} size
   */
  #arrow(from, tip, size) {
    const length = distance(from, tip);
    if (length < 1) return;
    const head = Math.min(size * this.style.zoom, length / 1.5);
    this.line([from, between(tip, from, (0.8 * head) / length)]);
    this.#arrowhead(from, tip, head);
  }

  /**
   * @param {Point} from
   * @param {Point} tip
   * @param {number} length in pixels
   */
  #arrowhead(from, tip, length) {
    const angle = Math.atan2(tip[1] - from[1], tip[0] - from[0]);
    this.context.beginPath();
    this.context.moveTo(...tip);
    for (const side of [angle - 0.42, angle + 0.42]) {
      this.context.lineTo(tip[0] - length * Math.cos(side), tip[1] - length * Math.sin(side));
    }
    this.context.fill();
  }

  /**
   * @param {number} size
   * @param {number} weight
   */
  font(size, weight) {
    this.context.font = `${weight} ${size * this.style.zoom}px ${this.style.font}`;
    return this;
  }

  /**
   * Text with a halo, so that it reads over lines and contours.
   * @param {string} text
   * @param {Point} at its left end, halfway up
   * @param {string} role
   */
  text(text, at, role) {
    this.context.textBaseline = "middle";
    this.use("paper", { width: 3, alpha: 0.75 }).context.strokeText(text, ...at);
    this.use(role).context.fillText(text, ...at);
  }
}
