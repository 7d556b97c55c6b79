// Ticks, contours and rasters on a plain canvas: under the page's charts, and under every picture of a replay.

import { mix } from "descentlab/drawing/colors.js";
import { clear, sized } from "descentlab/drawing/marks.js";
import { Painter } from "descentlab/drawing/painter.js";

/** A chart's axes change with every move of a drag, and Bokeh takes longer to lay them out than all else takes to paint. */
export class CanvasBackground {
  #canvas = document.createElement("canvas");

  /** @param {HTMLElement} host */
  constructor(host) {
    host.prepend(this.#canvas);
  }

  /**
   * @param {Chart} chart
   * @param {Background | null} background
   * @param {import("descentlab/drawing/frame.js").Frame} frame
   * @param {Point} size
   * @param {Style} style
   */
  show(chart, background, frame, size, style) {
    const context = sized(this.#canvas, size);
    const painter = new Painter(context, frame, style);
    clear(painter);
    context.save();
    context.beginPath();
    context.rect(frame.left, frame.top, frame.width, frame.height);
    context.clip();
    if (background?.kind === "Contours") fillContours(painter, /** @type {Contours} */ (background));
    if (background?.kind === "Raster") layRaster(painter, background);
    context.restore();
    drawTicks(painter, chart, frame.left > 0, !background);
  }
}

/**
 * @param {Painter} painter
 * @param {Contours} contours
 */
function fillContours(painter, { xs, ys, heights, line }) {
  const { context, frame, style } = painter;
  heights.forEach((height, level) => {
    const region = new Path2D();
    xs[level].forEach((x, i, all) => {
      region[Number.isNaN(all[i - 1]) ? "moveTo" : "lineTo"](...frame.toPixels(x, ys[level][i]));
    });
    Object.assign(context, { globalAlpha: 1, fillStyle: mix(style.color("low"), style.color("high"), height) }).fill(region);
    painter.use(line.color, line).context.stroke(region);
  });
}

/**
 * @param {Painter} painter
 * @param {Background & {kind: "Raster"}} raster
 */
function layRaster({ context, frame }, { pixels, shape: [height, width], covers }) {
  const image = Object.assign(document.createElement("canvas"), { width, height });
  image.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels), width), 0, 0);
  const [[left, bottom], [right, top]] = [frame.toPixels(covers[0], covers[2]), frame.toPixels(covers[1], covers[3])];
  Object.assign(context, { globalAlpha: 1, imageSmoothingEnabled: false });
  context.transform(right - left, 0, 0, top - bottom, left, bottom); // which also turns the bottom row down
  context.drawImage(image, 0, 0, 1, 1);
}

/**
 * @param {Painter} painter
 * @param {Chart} chart
 * @param {boolean} outside whether there is a margin for the numbers
 * @param {boolean} ruled
 */
function drawTicks(painter, chart, outside, ruled) {
  const { context, frame } = painter.font(12, 400);
  const [left, bottom] = [frame.left, frame.top + frame.height];
  for (const [position, text] of chart.x.ticks) {
    const { width } = context.measureText(text);
    const x = frame.toPixels(position, 0)[0] - width / 2;
    painter.text(text, [outside ? Math.min(x, context.canvas.width / devicePixelRatio - width) : x, bottom + (outside ? 13 : -12)], "muted");
  }
  for (const [position, text] of chart.y.ticks) {
    const y = Math.floor(frame.toPixels(0, position)[1]) + 0.5; // so that its rule is sharp
    if (ruled) painter.use("rule", { width: 1 }).line([[left, y], [left + frame.width, y]]);
    painter.text(text, [outside ? left - 7 - context.measureText(text).width : 7, y], "muted");
  }
}
