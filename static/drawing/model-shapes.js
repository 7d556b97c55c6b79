// The shapes of a model's picture that are not made of points: its shaded ground, and the count of its frame.

import { channels } from "descentlab/drawing/colors.js";
import { PlacedShape, lastReached } from "descentlab/drawing/shape.js";

/**
 * @typedef {import("descentlab/drawing/painter.js").Painter} Painter
 * @typedef {import("descentlab/drawing/frame.js").Frame} Frame
 */

/**
 * @param {Shape} shape
 * @param {Frame} frame
 */
export function placed(shape, frame) {
  const form = shape.brushes[0]?.form;
  return new (form === "shading" ? PlacedShading : form === "counter" ? PlacedCounter : PlacedShape)(shape, frame);
}

/**
 * Which frame each shape shows. It is undefined if one of them glides, and so must be painted at every moment.
 * @param {Shape[]} shapes
 * @param {number} playhead
 */
export function framesAt(shapes, playhead) {
  if (shapes.some(({ brushes }) => brushes.some(({ layer }) => layer === "played" || layer === "head"))) return undefined;
  return shapes.map(({ steps }) => steps && lastReached(steps, playhead)).join();
}

class PlacedShading extends PlacedShape {
  #image = document.createElement("canvas");
  #page = -1;

  /**
   * @param {Painter} painter
   * @param {number} playhead
   */
  paintOver({ context, frame, style }, playhead) {
    const { x, y, steps, cells, brushes } = this.shape;
    if (!steps || !cells) return;
    const [page, count] = [lastReached(steps, playhead), cells.length / steps.length];
    const side = Math.sqrt(count);
    if (page !== this.#page) this.#fill(cells.subarray(page * count, (page + 1) * count), side, style);
    this.#page = page;
    const [[left, bottom], [right, top]] = [frame.toPixels(x[0], y[0]), frame.toPixels(x[1], y[1])];
    context.save();
    context.globalAlpha = brushes[0].alpha;
    context.transform(right - left, 0, 0, top - bottom, left, bottom); // which also turns the bottom row down
    context.drawImage(this.#image, 0.5, 0.5, side - 1, side - 1, 0, 0, 1, 1); // the outer cells' centres lie on the edges
    context.restore();
  }

  /**
   * @param {Numbers} cells
   * @param {number} side
   * @param {Style} style
   */
  #fill(cells, side, style) {
    const colors = this.shape.brushes.map(({ color }) => channels(style.color(color)));
    const image = new ImageData(side, side);
    cells.forEach((cell, i) => {
      image.data.set(colors[cell >> 7], 4 * i);
      image.data[4 * i + 3] = Math.abs(2 * cell - 255);
    });
    Object.assign(this.#image, { width: side, height: side }).getContext("2d")?.putImageData(image, 0, 0);
  }
}

class PlacedCounter extends PlacedShape {
  /**
   * @param {Painter} painter
   * @param {number} playhead
   */
  paintOver(painter, playhead) {
    const { x, y, steps, brushes, words } = this.shape;
    if (!steps) return;
    const text = `${words} ${steps[lastReached(steps, playhead)].toLocaleString("en")}`;
    const [right, top] = painter.frame.toPixels(x[0], y[0]);
    const { width } = painter.font(brushes[0].size, 400).context.measureText(text);
    painter.text(text, [right - width, top - 17 * painter.style.zoom], brushes[0].color);
  }
}
