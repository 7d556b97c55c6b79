import { Labels } from "descentlab/drawing/labels.js";
import { Painter } from "descentlab/drawing/painter.js";
import { framesAt, placed } from "descentlab/drawing/model-shapes.js";

/** @typedef {import("descentlab/drawing/frame.js").Frame} Frame */

/** A chart's shapes on two canvases: one that is only added to while playing, and one for what moves. */
export class Marks {
  #canvases = [document.createElement("canvas"), document.createElement("canvas")];
  /** @type {{chart: Chart, still: Painter, moving: Painter, shapes: ReturnType<typeof placed>[], labels: Labels} | null} */
  #laid = null;
  #reached = Infinity;
  /** @type {string | undefined} */
  #frames;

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
    const [still, moving] = this.#canvases.map((canvas) => new Painter(sized(canvas, size), frame, style));
    this.#canvases[0].style.opacity = String(chart.fade);
    const shapes = chart.shapes.map((shape) => placed(shape, frame));
    const labels = new Labels(moving);
    for (const shape of shapes) labels.avoid(shape.outline, shape.color);
    if (this.isLandscape && chart.x.label) {
      labels.pin(`${chart.x.label} →`, "contour", [size[0] - (chart.isCurve ? 4 : 16), size[1] - 32 * style.zoom], "right");
      labels.pin(`↑ ${chart.y.label}`, "contour", [7, 16 * style.zoom], "left");
    }
    addLabels?.(labels);
    for (const shape of shapes) {
      for (const label of shape.labels) labels.add(label.text, label.color, shape.anchors(label), label.gap);
    }
    this.#laid = { chart, still, moving, shapes, labels };
    this.#reached = Infinity;
    this.#frames = undefined;
  }

  /**
   * @param {number} playhead
   * @param {Run | null} run the selected run, unthinned
   */
  draw(playhead, run) {
    if (!this.#laid) return;
    const { chart, still, moving, shapes, labels } = this.#laid;
    if (playhead < this.#reached) {
      clear(still);
      if (!this.isLandscape) drawTitles(still, chart);
      for (const shape of shapes) shape.paintUnder(still);
    }
    this.#reached = playhead;
    for (const shape of shapes) shape.paintPlayed(still, playhead);

    const frames = framesAt(chart.shapes, playhead);
    if (frames !== undefined && frames === this.#frames) return;
    this.#frames = frames;
    clear(moving);
    for (const shape of shapes) shape.paintOver(moving, playhead);
    for (const shape of shapes) shape.paintHead(moving, playhead, run);
    labels.draw(moving);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Point} size
 */
export function sized(canvas, size) {
  const [width, height] = size.map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}

/** @param {Painter} painter */
export function clear({ context }) {
  context.clearRect(0, 0, context.canvas.width / devicePixelRatio, context.canvas.height / devicePixelRatio);
}

/**
 * @param {Painter} painter
 * @param {Chart} chart
 */
function drawTitles(painter, { x, y }) {
  const { frame, context, style } = painter;
  painter.font(12.5, 600).text(y.label, [2, 9 * style.zoom], "muted");
  const width = painter.font(12, 400).context.measureText(x.label).width;
  painter.text(x.label, [frame.left + (frame.width - width) / 2, context.canvas.height / devicePixelRatio - 9 * style.zoom], "muted");
}
