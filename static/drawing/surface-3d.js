// The 3D view. It projects Python's heights onto the screen, and the ordinary plot draws the runs from there.

import { mix } from "descentlab/drawing/colors.js";
import { clear, sized } from "descentlab/drawing/marks.js";
import { Painter } from "descentlab/drawing/painter.js";
import { Plot } from "descentlab/drawing/plot.js";

/** @typedef {Pick<import("descentlab/lab.js").Lab, "parts" | "player" | "style">} Host */

const DEGREES_PER_PIXEL = 0.46;
const KEY_PIXELS = 16;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A view from far away, so that equal lengths look equal wherever they are. */
class Camera {
  /**
   * @param {Mesh} mesh
   * @param {boolean} equalScales
   * @param {Point} angles in degrees: about the upright axis, and above the horizon
   */
  constructor({ covers: [left, right, bottom, top], tall }, equalScales, angles) {
    const [spin, tilt] = angles.map((degrees) => (degrees * Math.PI) / 180);
    this.tall = tall;
    const [width, depth] = [right - left, top - bottom];
    this.centre = [(left + right) / 2, (bottom + top) / 2];
    this.units = (equalScales ? [Math.max(width, depth), Math.max(width, depth)] : [width, depth]).map((side) => side / 2);
    this.cos = Math.cos(spin);
    this.sin = Math.sin(spin);
    this.rise = Math.cos(tilt);
    this.lean = Math.sin(tilt);
    // Room for any spin, so that the picture keeps its size while it turns.
    this.reach = Math.hypot(width / this.units[0], depth / this.units[1]) / 2;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} height
   * @returns {Point} across and up
   */
  project(x, y, height) {
    const [u, v] = [(x - this.centre[0]) / this.units[0], (y - this.centre[1]) / this.units[1]];
    return [u * this.cos - v * this.sin, (u * this.sin + v * this.cos) * this.lean + (height - 0.5) * this.tall * this.rise];
  }

  /**
   * @param {{x: Numbers, y: Numbers}} points
   * @param {Numbers} heights
   */
  projectAll(points, heights) {
    const [x, y] = [new Float64Array(points.x.length), new Float64Array(points.x.length)];
    points.x.forEach((across, i) => ([x[i], y[i]] = this.project(across, points.y[i], heights[i])));
    return { x, y };
  }
}

export class Surface3D {
  /** @type {Point | null} spin and tilt in degrees, once there is a mesh to say where they start */
  angles = null;
  #canvas = document.createElement("canvas");
  /** @type {{relief: Relief, mesh: Mesh, camera: Camera, run: Run} | null} */
  #seen = null;
  /** @type {{mesh: Mesh, style: Style, colors: string[], view: string} | null} */
  #painted = null;

  /**
   * @param {HTMLElement} host
   * @param {Host} lab
   */
  constructor(host, lab) {
    this.lab = lab;
    host.append(this.#canvas);
    this.plot = new Plot(host, () => lab.player.redraw());
    this.plot.backdrop = { show: () => this.#paint() };
    /** @type {PointerEvent | null} */
    let held = null;
    host.onpointerdown = (event) => event.button || host.setPointerCapture((held = event).pointerId);
    host.onlostpointercapture = () => (held = null);
    host.onpointermove = (event) => {
      if (held?.pointerId !== event.pointerId) return;
      this.#drag(event.clientX - held.clientX, event.clientY - held.clientY);
      held = event;
    };
    host.onkeydown = (event) => {
      const arrow = ARROWS[/** @type {"ArrowUp"} */ (event.key)];
      if (!arrow || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.turn(arrow[0], arrow[1]);
    };
  }

  /**
   * By so many key presses.
   * @param {number} across
   * @param {number} down
   */
  turn(across, down) {
    this.#drag(across * KEY_PIXELS, down * KEY_PIXELS);
  }

  draw() {
    const { parts, player, style } = this.lab;
    if (!parts.relief) return;
    if (this.#seen?.relief !== parts.relief) this.#project(parts.relief, parts.reliefMesh, parts.run);
    if (this.#painted?.style !== style) this.plot.stale = true;
    this.plot.draw(player.shown, this.#seen?.run ?? null, style);
  }

  /**
   * @param {number} across in pixels
   * @param {number} down
   */
  #drag(across, down) {
    if (!this.angles) return;
    const [[spin, tilt], [least, most]] = [this.angles, this.lab.parts.reliefMesh.tilts];
    this.angles = [(spin + across * DEGREES_PER_PIXEL) % 360, Math.max(least, Math.min(tilt + down * DEGREES_PER_PIXEL, most))];
    this.#seen = null;
    this.lab.player.redraw();
  }

  /**
   * @param {Relief} relief
   * @param {Mesh} mesh
   * @param {Run} run
   */
  #project(relief, mesh, run) {
    const { chart, heights, runHeights } = relief;
    const camera = new Camera(mesh, chart.equalScales, (this.angles ??= [mesh.spin, mesh.tilt]));
    const span = (/** @type {number} */ half, footer = 0) => ({ label: "", low: -half - footer, high: half, ticks: [] });
    this.#seen = { relief, mesh, camera, run: { ...run, ...camera.projectAll(run, runHeights) } };
    this.plot.show({
      ...chart,
      x: span(camera.reach + 0.16),
      y: span(camera.reach * camera.lean + (mesh.tall / 2) * camera.rise, 0.2),
      shapes: chart.shapes.map((shape, i) => ({ ...shape, ...camera.projectAll(shape, heights[i]) })),
      equalScales: true,
    });
  }

  /** The mesh and its axes, which neither playing nor a change of run disturbs. */
  #paint() {
    if (!this.#seen) return;
    const { mesh, camera, relief } = this.#seen;
    const { frame, size } = this.plot;
    const { style } = this.lab;
    const view = String([this.angles, size]);
    const kept = this.#painted?.mesh === mesh && this.#painted.style === style ? this.#painted : null;
    if (kept?.view === view) return;
    this.#painted = { mesh, style, view, colors: kept?.colors ?? cellColors(mesh, style) };

    const context = sized(this.#canvas, size);
    const painter = new Painter(context, frame, style);
    clear(painter);
    /** @type {Place} */
    const place = (x, y, z) => frame.toPixels(...camera.project(x, y, z));
    const floor = corners(mesh.covers).map(([x, y]) => place(x, y, 0));
    painter.use("border", { width: 1 }).line([...floor, floor[0]]);
    fillCells(context, mesh, this.#painted.colors, camera, place);
    labelAxes(painter, mesh, relief.chart, camera, place);
  }
}

/** @typedef {(x: number, y: number, height: number) => Point} Place */

/**
 * @param {Box} box
 * @returns {Point[]}
 */
function corners([left, right, bottom, top]) {
  return [[left, bottom], [right, bottom], [right, top], [left, top]];
}

/**
 * A blank cell has "".
 * @param {Mesh} mesh
 * @param {Style} style
 */
function cellColors({ shades }, style) {
  return Array.from(shades, (shade) => (Number.isNaN(shade) ? "" : mix(style.color("mesh-low"), style.color("mesh-high"), shade)));
}

/**
 * From the back to the front. The seams between cells are left to show, as grid lines that cost nothing.
 * @param {CanvasRenderingContext2D} context
 * @param {Mesh} mesh
 * @param {string[]} colors
 * @param {Camera} camera
 * @param {Place} place
 */
function fillCells(context, { heights, side, covers: [left, right, bottom, top], undersideAlpha }, colors, camera, place) {
  const cells = side - 1;
  const points = Array.from(heights, (height, i) =>
    place(left + ((right - left) * (i % side)) / cells, bottom + ((top - bottom) * Math.floor(i / side)) / cells, height),
  );
  for (let row = 0; row < cells; row++) {
    for (let column = 0; column < cells; column++) {
      const [north, east] = [camera.cos > 0 ? cells - 1 - row : row, camera.sin > 0 ? cells - 1 - column : column];
      const [i, color] = [north * side + east, colors[north * cells + east]];
      if (!color) continue;
      const cell = [points[i], points[i + 1], points[i + side + 1], points[i + side]];
      const [a, b, c, d] = cell;
      const fromBelow = (c[0] - a[0]) * (d[1] - b[1]) > (c[1] - a[1]) * (d[0] - b[0]);
      context.globalAlpha = fromBelow ? undersideAlpha : 1;
      context.fillStyle = color;
      context.beginPath();
      for (const [x, y] of cell) context.lineTo(x, y);
      context.fill();
    }
  }
}

/**
 * Numbers along the two nearest edges of the floor, and the loss up its leftmost corner.
 * @param {Painter} painter
 * @param {Mesh} mesh
 * @param {Chart} chart
 * @param {Camera} camera
 * @param {Place} place
 */
function labelAxes(painter, { covers, ticks }, chart, camera, place) {
  const { zoom } = painter.style;
  /** @type {(text: string, at: Point, towards: number[], gap: number) => void} */
  const write = (text, [x, y], [across, down], gap) => {
    const width = painter.context.measureText(text).width;
    painter.text(text, [Math.max(2, x + across * gap * zoom + ((across - 1) * width) / 2), y + down * (gap + 5) * zoom], "muted");
  };
  const [nearX, nearY] = [covers[camera.sin > 0 ? 0 : 1], covers[camera.cos > 0 ? 2 : 3]];
  const [outX, outY] = [camera.sin > 0 ? -1 : 1, camera.cos > 0 ? -1 : 1];
  const edges = [
    { axis: chart.x, at: (/** @type {number} */ x) => place(x, nearY, 0), out: [-outY * camera.sin, -outY * camera.cos] },
    { axis: chart.y, at: (/** @type {number} */ y) => place(nearX, y, 0), out: [outX * camera.cos, -outX * camera.sin] },
  ];
  for (const { axis, at, out } of edges) {
    const [from, to] = [at(axis.low), at(axis.high)];
    if (Math.hypot(to[0] - from[0], to[1] - from[1]) < 90 * zoom) continue; // seen end on
    painter.font(12, 400);
    for (const [value, text] of axis.ticks) write(text, at(value), out, 6);
    const widest = Math.max(0, ...axis.ticks.map(([, text]) => painter.context.measureText(text).width)) / zoom;
    painter.font(13, 600);
    write(axis.label, at((axis.low + axis.high) / 2), out, Math.max(26, 14 + widest * Math.abs(out[0]))); // beyond the numbers
  }
  if (camera.rise < 0.3) return; // seen from above
  const [x, y] = corners(covers).reduce((a, b) => (place(...a, 0)[0] <= place(...b, 0)[0] ? a : b));
  painter.use("border", { width: 1 }).line([place(x, y, 0), place(x, y, 1)]);
  write("loss f", place(x, y, 1), [0, -1], 12);
  painter.font(12, 400);
  for (const [height, text] of ticks) {
    painter.use("muted").dots([place(x, y, height)], 1.5);
    write(text, place(x, y, height), [-1, 0], 6);
  }
}
