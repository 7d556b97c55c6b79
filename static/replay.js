// An exported HTML file: the page's own player and painter, over a plain canvas in place of Bokeh.

import { wireKeys } from "descentlab/controls/controls.js";
import { CanvasBackground } from "descentlab/drawing/canvas-background.js";
import { numeral } from "descentlab/drawing/numerals.js";
import { Player } from "descentlab/controls/player.js";
import { Plot, styleOf } from "descentlab/drawing/plot.js";
import { lastReached } from "descentlab/drawing/shape.js";
import { Surface3D } from "descentlab/drawing/surface-3d.js";
import { wirePlayback } from "descentlab/controls/playback.js";
import { unpackText } from "descentlab/hosts/unpack.js";

/** @param {Document} page made by pictures/exports/replay.py */
export async function replay(page) {
  const root = /** @type {HTMLElement} */ (page.querySelector(".lab"));
  const parts = unpackText(page.getElementById("packed")?.textContent ?? "");
  const { charts, backgrounds, run } = parts;
  if (parts.stops) putAtTheirSteps(parts);
  const style = styleOf(root);

  let shownStep = -1;
  const player = new SkippingPlayer(parts.stops, () => {
    if (shownStep !== player.step) {
      shownStep = player.step;
      if (parts.worked) showWorked(root, plots, charts, parts.worked[shownStep] ?? parts.worked.later);
      fillTable(root, run, parts.stepSizes, shownStep, parts.stops);
    }
    for (const plot of plots) plot.draw(player.shown, run, style);
    relief?.draw();
    showPlayback(run);
  });
  const showPlayback = wirePlayback(root, player);
  const plots = [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".landscape, .chart"))].map((host, i) => {
    const backdrop = new CanvasBackground(host);
    const plot = new Plot(host, () => player.redraw());
    Object.assign(plot, { backdrop, background: backgrounds[i] }).show(charts[i]);
    return plot;
  });
  /** @type {Surface3D | undefined} */
  const relief = parts.relief && new Surface3D(/** @type {HTMLElement} */ (root.querySelector(".relief")), { parts, player, style });
  if (relief) relief.angles = parts.angles;
  wireKeys(root, page);
  player.load(parts.steps, parts.at);
  // One frame measures the plots and the next draws them. A still is taken after that.
  for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
}

/** A file of a long run holds only some steps, and its playhead is never at any other. */
class SkippingPlayer extends Player {
  /**
   * @param {Numbers | null} stops those steps, or null for all
   * @param {() => void} draw
   */
  constructor(stops, draw) {
    super(draw);
    this.stops = stops;
  }

  get step() {
    return this.stops ? this.stops[lastReached(this.stops, this.position)] : super.step;
  }

  get shown() {
    return !this.stops || this.#stopAfter(this.step) === this.step + 1 ? super.shown : this.step;
  }

  /** @param {number} step */
  seek(step) {
    super.seek(this.stops && step > this.step ? this.#stopAfter(step - 1) : step);
  }

  /** @param {number} step */
  #stopAfter(step) {
    return this.stops?.[lastReached(this.stops, step) + 1] ?? this.last;
  }
}

/**
 * The numbers come for the stops alone, but are looked up by step.
 * @param {{stops: Numbers, run: Run, stepSizes?: Numbers, relief?: Relief}} parts
 */
function putAtTheirSteps(parts) {
  const { stops, run, relief } = parts;
  const spread = (/** @type {Numbers} */ values) => {
    const all = new Float64Array(stops[values.length - 1] + 1).fill(NaN);
    values.forEach((value, i) => (all[stops[i]] = value));
    return all;
  };
  for (const name of /** @type {const} */ (["x", "y", "loss", "gradientNorm"])) run[name] = spread(run[name]);
  run.slope &&= spread(run.slope);
  run.columns &&= run.columns.map(spread);
  parts.stepSizes &&= spread(parts.stepSizes);
  if (relief) relief.runHeights = spread(relief.runHeights);
}

/**
 * One step, as Python worked it out. Its chart is the last but one.
 * @param {HTMLElement} root
 * @param {Plot[]} plots
 * @param {Chart[]} charts
 * @param {{arrows: Shape[], chart: Chart, words: string}} worked
 */
function showWorked(root, plots, charts, { arrows, chart, words }) {
  const at = plots.findIndex(({ host }) => host.matches(".landscape"));
  plots[at]?.show({ ...charts[at], shapes: [...charts[at].shapes, ...arrows] });
  if (root.querySelector(".chart")) plots.at(-2)?.show(chart);
  root.querySelector(".findings")?.replaceChildren(words);
}

/**
 * The iterates around the playhead, if there is a table.
 * @param {HTMLElement} root
 * @param {Run} run
 * @param {Numbers} stepSizes
 * @param {number} playhead
 * @param {Numbers | null} stops
 */
function fillTable(root, { variables, x, y, columns: point, loss, gradientNorm }, stepSizes, playhead, stops) {
  const table = root.querySelector("table");
  const rows = [...(table?.tBodies[0].rows ?? [])];
  const now = Math.min(playhead, x.length - 1);
  const placeOf = (/** @type {number} */ step) => (stops ? lastReached(stops, step) : step);
  const first = Math.max(0, Math.min(placeOf(now) - (rows.length >> 1), placeOf(x.length - 1) + 1 - rows.length));
  rows.forEach((row, i) => {
    const k = stops?.[first + i] ?? first + i;
    const columns = [...(point ?? [x, y].slice(0, variables.length)), loss, gradientNorm, stepSizes];
    const numbers = columns.map((values) => (Number.isNaN(values[k]) ? "–" : numeral(values[k], Number(table?.dataset.figures))));
    [String(k), ...numbers].forEach((text, column) => (row.cells[column].textContent = text));
    row.setAttribute("aria-current", k === now ? "step" : "false");
  });
}
