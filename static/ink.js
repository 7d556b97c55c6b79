import { between, distance } from "descentlab/frame.js";
import { Labels } from "descentlab/labels.js";
import { Pen } from "descentlab/pen.js";
import { lastReached, Trail } from "descentlab/trail.js";

/** @typedef {import("descentlab/frame.js").Frame} Frame */

/** A chart's marks on two canvases: one that is only added to while playing, and one for what moves. */
export class Ink {
  #canvases = [document.createElement("canvas"), document.createElement("canvas")];
  /** @type {{chart: Chart, still: Pen, moving: Pen, trails: Trail[], labels: Labels} | null} */
  #laid = null;
  #reached = Infinity;

  /**
   * @param {HTMLElement} host
   * @param {boolean} isLandscape
   */
  constructor(host, isLandscape) {
    this.isLandscape = isLandscape;
    host.append(...this.#canvases);
  }

  /**
   * @param {Chart} chart
   * @param {Frame} frame
   * @param {Point} size
   * @param {Style} style
   * @param {(labels: Labels) => void} [addLabels] the host's own, which are placed first
   */
  lay(chart, frame, size, style, addLabels) {
    const [still, moving] = this.#canvases.map((canvas) => new Pen(sized(canvas, size), frame, style));
    const tracks = chart.marks.filter((mark) => mark.kind === "Track");
    const trails = tracks.map((mark) => new Trail(mark, frame, this.isLandscape));
    const labels = new Labels(moving);
    const outlines = chart.marks.map((mark) =>
      mark.kind === "Flipbook" ? [] : alongside(trails[tracks.indexOf(mark)]?.points ?? pixels(mark, frame), mark, frame),
    );
    chart.marks.forEach((mark, i) => mark.kind !== "Area" && labels.avoid(outlines[i], mark.color));
    if (this.isLandscape && chart.x.label) {
      labels.pin(`${chart.x.label} →`, "contour", [size[0] - 16, size[1] - 32 * style.zoom], "right");
      labels.pin(`↑ ${chart.y.label}`, "contour", [7, 16 * style.zoom], "left");
    }
    addLabels?.(labels);
    chart.marks.forEach((mark, i) => {
      const gap = mark.kind === "Dots" ? mark.radius + 7 : 7;
      if (mark.label) labels.add(mark.label, mark.color === "white" ? "ink" : mark.color, anchors(outlines[i], mark), gap);
    });
    for (const { exit, exitStep, mark } of trails) {
      if (exit && mark.selected && this.isLandscape) labels.add(`out of view from step ${exitStep}`, mark.color, [exit[1]], 22);
    }
    this.#laid = { chart, still, moving, trails, labels };
    this.#reached = Infinity;
  }

  /**
   * @param {number} playhead
   * @param {Run | null} run the selected run, unthinned
   */
  draw(playhead, run) {
    if (!this.#laid) return;
    const { chart, still, moving, trails, labels } = this.#laid;
    if (playhead < this.#reached) {
      clear(still);
      if (!this.isLandscape) drawTitles(still, chart);
      drawBreak(still, chart.y);
      for (const mark of chart.marks) drawStill(still, mark);
      for (const trail of trails) trail.drawAhead(still);
    }
    this.#reached = playhead;
    for (const trail of trails) trail.drawUpTo(still, playhead);

    clear(moving);
    for (const mark of chart.marks) drawOnTop(moving, mark, playhead);
    const k = run ? Math.min(Math.floor(playhead), run.x.length - 1) : 0;
    const exact = run && this.isLandscape ? moving.frame.toPixels(run.x[k], run.y[k]) : null;
    for (const trail of trails) trail.drawHead(moving, playhead, trail.mark.selected ? exact : null);
    labels.draw(moving);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Point} size
 */
function sized(canvas, size) {
  const [width, height] = size.map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}

/** @param {Pen} pen */
function clear({ context }) {
  context.clearRect(0, 0, context.canvas.width / devicePixelRatio, context.canvas.height / devicePixelRatio);
}

/**
 * @param {Mark} mark
 * @param {Frame} frame
 */
function pixels(mark, frame) {
  return Array.from(mark.y, (y, i) => frame.toPixels(mark.x[i], y));
}

/**
 * Points spread along the visible part of a mark, for labels to sit beside or keep off.
 * @param {Point[]} points
 * @param {Mark} mark
 * @param {Frame} frame
 */
function alongside(points, mark, frame) {
  if (mark.kind === "Dots") return points.slice(0, 200).filter((point) => frame.holds(point));
  /** @type {Point[]} */
  const spread = [];
  for (let i = 0; i < points.length - 1 && spread.length < 300; i++) {
    const segment = frame.clip(points[i], points[i + 1]);
    const pieces = segment ? Math.ceil(distance(...segment) / 10) : 0;
    for (let piece = 1; segment && piece <= pieces; piece++) {
      const point = between(...segment, piece / pieces);
      if (!spread.length || distance(point, spread[spread.length - 1]) > 5) spread.push(point);
    }
  }
  return spread;
}

/**
 * @param {Point[]} outline
 * @param {Mark} mark
 */
function anchors(outline, mark) {
  if (mark.kind === "Dots") return outline.slice(0, 4);
  const shares = mark.kind === "Track" ? [0.3, 0.4, 0.2, 0.5, 0.15, 0.25, 0.35, 0.6, 0.1, 0.75, 0.9] : [1, 0.85, 0.7, 0.55, 0.4, 0.25, 0.1];
  return outline.length ? shares.map((share) => outline[Math.round(share * (outline.length - 1))]) : [];
}

/**
 * @param {Pen} pen
 * @param {Chart} chart
 */
function drawTitles(pen, { x, y }) {
  const { frame, context, style } = pen;
  pen.font(12.5, 600).text(y.label, [2, 9 * style.zoom], "muted");
  const width = pen.font(12, 400).context.measureText(x.label).width;
  pen.text(x.label, [frame.left + (frame.width - width) / 2, context.canvas.height / devicePixelRatio - 9 * style.zoom], "muted");
}

/**
 * A torn edge above a log axis's row for zero, which is no distance that the scale could measure.
 * @param {Pen} pen
 * @param {Axis & {zero?: number | null}} axis
 */
function drawBreak(pen, { zero, low }) {
  if (zero == null) return;
  const { frame, style } = pen;
  const [, y] = frame.toPixels(0, zero + 2 * (zero - low));
  const teeth = Math.round(frame.width / (5 * style.zoom));
  /** @type {Point[]} */
  const edge = Array.from({ length: teeth + 1 }, (_, i) => [frame.left + (frame.width * i) / teeth, y + (i % 2 ? 2 : -2) * style.zoom]);
  pen.use("muted", { width: 1, alpha: 0.45 }).line(edge);
}

/**
 * @param {Pen} pen
 * @param {Mark} mark
 */
function drawStill(pen, mark) {
  if (mark.kind === "Line") pen.use(mark.color, mark).line(pixels(mark, pen.frame));
  if (mark.kind === "Area") pen.use(mark.color, mark).polygon(pixels(mark, pen.frame));
  if (mark.kind === "Dots" && mark.shape === "dot") pen.use(mark.color, mark).dots(pixels(mark, pen.frame), mark.radius);
}

/**
 * What must not be buried under a trail.
 * @param {Pen} pen
 * @param {Mark} mark
 * @param {number} playhead
 */
function drawOnTop(pen, mark, playhead) {
  if (mark.kind === "Dots" && mark.shape !== "dot") {
    const look = { width: 2.4, alpha: mark.alpha, dash: mark.shape === "dashed-ring" ? [4, 2.3] : [] };
    pen.use(mark.color, look).dots(pixels(mark, pen.frame), mark.radius, mark.shape);
  } else if (mark.kind === "Arrow") {
    const shaft = pen.frame.clip(.../** @type {[Point, Point]} */ (pixels(mark, pen.frame)));
    if (!shaft || distance(...shaft) < 1) return;
    const head = Math.min(6 + 2 * mark.width, distance(...shaft) / 1.5);
    const body = [shaft[0], between(shaft[1], shaft[0], (0.8 * head) / distance(...shaft))];
    pen.use("paper", { width: mark.width + 2, alpha: 0.7 }).line(body);
    pen.use(mark.color, mark).line(body);
    pen.arrowhead(...shaft, head);
  } else if (mark.kind === "Flipbook") {
    const count = mark.y.length / mark.steps.length;
    const first = lastReached(mark.steps, playhead) * count;
    const row = (/** @type {Numbers} */ all) => (all.length > count ? all.subarray(first, first + count) : all);
    const points = pixels({ ...mark, x: row(mark.x), y: row(mark.y) }, pen.frame);
    if (mark.radius) pen.use(mark.color, mark).dots(points, mark.radius);
    else pen.use(mark.color, mark).line(points);
  }
}
