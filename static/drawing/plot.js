import { Frame } from "descentlab/drawing/frame.js";
import { Marks } from "descentlab/drawing/marks.js";

const RULER = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** One place for a chart: a background below, and marks above, kept on the same frame. */
export class Plot {
  /** @type {Chart | null} */
  chart = null;
  /** @type {Background | null} */
  background = null;
  /** @type {{show: import("descentlab/drawing/background.js").BokehBackground["show"], painted?: Promise<void>} | null} */
  backdrop = null;
  /** @type {Box | null} the visitor's own pan and zoom, until Python's catches up */
  window = null;
  /** @type {((labels: import("descentlab/drawing/labels.js").Labels) => void) | undefined} */
  addLabels;
  frame = new Frame(0, 0, 1, 1, [0, 1, 0, 1]);
  /** @type {Point} */
  size = [0, 0];
  stale = true;

  /**
   * @param {HTMLElement} host
   * @param {() => void} resized
   */
  constructor(host, resized) {
    this.host = host;
    this.marks = new Marks(host, !host.matches(".chart"));
    new ResizeObserver(([{ contentRect }]) => {
      this.size = [contentRect.width, contentRect.height];
      this.stale = true;
      resized();
    }).observe(host);
  }

  /** @param {Chart | null} chart */
  show(chart) {
    this.chart = chart;
    this.stale = true;
    if (this.host.hidden !== !chart) this.host.hidden = !chart;
    if (!chart) return;
    this.host.setAttribute("aria-label", chart.description);
    this.host.classList.toggle("pickable", chart.pickable);
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  pixelOf(event) {
    const { left, top } = this.host.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {Style} style */
  reframe(style) {
    const { chart, size } = this;
    if (!chart) return false;
    const [left, right, top, bottom] = margins(chart, this.marks.isLandscape, style).map((margin) => Math.round(margin * style.zoom));
    const [width, height] = [size[0] - left - right, size[1] - top - bottom];
    if (width <= 0 || height <= 0) return false;
    const wanted = this.window ?? [chart.x.low, chart.x.high, chart.y.low, chart.y.high];
    this.frame = new Frame(left, top, width, height, chart.equalScales ? widened(wanted, width / height) : wanted);
    this.backdrop?.show(chart, this.background, this.frame, size, style);
    return true;
  }

  /**
   * @param {number} playhead
   * @param {Run | null} run
   * @param {Style} style
   */
  draw(playhead, run, style) {
    if (!this.chart || (this.stale && !this.reframe(style))) return;
    if (this.stale) this.marks.lay(this.chart, this.frame, this.size, style, this.addLabels);
    this.stale = false;
    this.marks.draw(playhead, run);
  }
}

/**
 * Left, right, top and bottom, wide enough for the axes' labels. Contours run edge to edge, under theirs.
 * @param {Chart} chart
 * @param {boolean} isLandscape
 * @param {Style} style
 */
function margins({ x, y, isCurve }, isLandscape, style) {
  if (isLandscape && !isCurve) return [0, 0, 0, 0];
  const font = `12px ${style.font}`;
  if (RULER.font !== font) RULER.font = font;
  const widest = Math.max(0, ...y.ticks.map(([, text]) => RULER.measureText(text).width));
  if (!isLandscape) return [Math.max(54, widest + 9), 16, 26, 42];
  // On the page Bokeh chooses these ticks, and may give them one more digit.
  return [Math.max(40, widest + 18), 1.25 * RULER.measureText(`${x.label} →`).width + 8, 34, 24];
}

/**
 * The box, grown about its centre to this shape.
 * @param {Box} box
 * @param {number} aspect
 * @returns {Box}
 */
function widened([left, right, bottom, top], aspect) {
  const [x, y] = [(left + right) / 2, (bottom + top) / 2];
  const half = Math.max(right - left, (top - bottom) * aspect) / 2;
  return [x - half, x + half, y - half / aspect, y + half / aspect];
}

/**
 * The colours and sizes that the stylesheet gives the page just now.
 * @param {HTMLElement} root
 * @returns {Style}
 */
export function styleOf(root) {
  const computed = getComputedStyle(root);
  /** @type {Record<string, string>} */
  const colors = {};
  return {
    color: (role) => (colors[role] ??= computed.getPropertyValue(`--${role}`).trim()),
    font: computed.fontFamily,
    zoom: Number(computed.getPropertyValue("--zoom")) || 1,
  };
}
