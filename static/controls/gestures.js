import { between, distance } from "descentlab/drawing/frame.js";

const SNAP_PIXELS = 6;
const CLICK_PIXELS = 4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 1 / 1.4, "=": 1 / 1.4, "-": 1.4 };

/** Gestures on the landscape: placing the start, panning and zooming. Each shows at once, before Python answers. */
export class Gestures {
  /** @type {Point} */
  start = [0, 0];
  used = false;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /** @type {{from: Point, grip: Point | null, moved: boolean} | null} */
  #press = null;

  /**
   * @param {import("descentlab/drawing/plot.js").Plot} plot
   * @param {(action: Action, key?: string) => void} send
   * @param {() => void} reframe
   * @param {(event: WheelEvent) => boolean} zooms whether this turn of the wheel is meant for the landscape
   */
  constructor(plot, send, reframe, zooms) {
    this.plot = plot;
    this.send = send;
    this.reframe = reframe;
    const { host } = plot;
    this.handle = /** @type {HTMLElement} */ (host.querySelector(".start-handle"));
    host.addEventListener("pointerdown", (event) => this.#down(event));
    host.addEventListener("pointermove", (event) => this.#move(event));
    host.addEventListener("pointerup", (event) => this.#up(event));
    host.addEventListener("pointercancel", (event) => this.#up(event));
    host.addEventListener("keydown", (event) => this.#key(event));
    host.addEventListener("wheel", (event) => zooms(event) && this.#wheel(event), { passive: false });
  }

  get busy() {
    return this.#pointers.size > 0;
  }

  get startPixel() {
    return this.plot.frame.toPixels(...this.start);
  }

  drawHandle() {
    const [x, y] = this.startPixel;
    const hidden = !this.plot.frame.holds([x, y], 12);
    if (this.handle.hidden !== hidden) this.handle.hidden = hidden;
    if (!hidden) this.handle.style.transform = `translate(${x}px, ${y}px)`;
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button) return;
    const at = this.plot.pixelOf(event);
    const [x, y] = this.startPixel;
    this.plot.host.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, at);
    const grip = event.target === this.handle ? /** @type {Point} */ ([x - at[0], y - at[1]]) : null;
    this.#press = this.#pointers.size > 1 ? { from: at, grip: null, moved: true } : { from: at, grip, moved: false };
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [press, before] = [this.#press, this.#pointers.get(event.pointerId)];
    if (!press || !before) return;
    const at = this.plot.pixelOf(event);
    press.moved ||= distance(at, press.from) > CLICK_PIXELS * (event.pointerType === "touch" ? 2.5 : 1);
    if (!press.moved) return;
    this.#pointers.set(event.pointerId, at);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const factor = distance(before, other) / Math.max(distance(at, other), 1);
      this.#look(between(before, other, 0.5), between(at, other, 0.5), factor);
    } else if (press.grip) this.#place([at[0] + press.grip[0], at[1] + press.grip[1]], "end", false);
    else this.#look(before, at, 1);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const press = this.#press;
    if (!this.#pointers.delete(event.pointerId) || !press || event.type === "pointercancel") return;
    if (press.grip && press.moved) this.#place(this.startPixel, "end", true);
    else if (press.grip) this.#setStart(this.start, "play");
    else if (!press.moved) {
      const { left, width } = this.plot.frame; // a start in a curve's margin would be out of sight
      this.#place([Math.max(left, Math.min(press.from[0], left + width)), press.from[1]], "play", true);
    }
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const at = this.plot.pixelOf(event);
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1); // ctrl: a touchpad's pinch
    this.#look(at, at, Math.exp(Math.max(-300, Math.min(pixels, 300)) / 600));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { frame } = this.plot;
    const arrow = ARROWS[/** @type {"ArrowUp"} */ (event.key)];
    const zoom = ZOOM_KEYS[/** @type {"+"} */ (event.key)];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || zoom || event.key === "Enter")) return;
    event.preventDefault();
    if (zoom) {
      /** @type {Point} */
      const centre = [frame.left + frame.width / 2, frame.top + frame.height / 2];
      this.#look(centre, centre, zoom);
    } else if (arrow) {
      const [x, y] = [frame.xScale, frame.yScale].map((scale, axis) => {
        const stride = 10 ** (Math.round(-Math.log10(scale)) + Number(event.shiftKey));
        return arrow[axis] ? roundTo(this.start[axis] + arrow[axis] * stride, stride / 1e6) : this.start[axis];
      });
      this.#setStart([x, y], "end");
    } else this.#setStart(this.start, "play");
  }

  /**
   * @param {Point} pixel
   * @param {Cue} cue
   * @param {boolean} snap
   */
  #place(pixel, cue, snap) {
    const { frame } = this.plot;
    const plane = frame.toPlane(pixel);
    const [x, y] = [frame.xScale, frame.yScale].map((scale, axis) =>
      snap && Math.abs(plane[axis]) * scale <= SNAP_PIXELS ? 0 : roundTo(plane[axis], 1.5 / scale),
    );
    this.#setStart([x, y], cue);
  }

  /**
   * @param {Point} start
   * @param {Cue} cue
   */
  #setStart(start, cue) {
    this.start = start;
    this.used = true;
    this.drawHandle();
    this.send({ do: "place_start", x: start[0], y: start[1], cue }, "start");
  }

  /**
   * Moves the place under one pixel to another, and scales about it.
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor above 1 shows more
   */
  #look(from, to, factor) {
    const { frame } = this.plot;
    const [x, y] = frame.toPlane(from);
    const [xUnit, yUnit] = [factor / frame.xScale, factor / frame.yScale];
    if (xUnit < 1e-10 * Math.abs(x) || yUnit < 1e-10 * Math.abs(y) || xUnit < 1e-30 || xUnit > 1e30) return;
    const [left, top] = [x - (to[0] - frame.left) * xUnit, y + (to[1] - frame.top) * yUnit];
    const edges = [left, left + frame.width * xUnit, top - frame.height * yUnit, top];
    this.plot.window = /** @type {Box} */ (edges.map((edge, i) => roundTo(edge, (i < 2 ? xUnit : yUnit) / 10)));
    this.reframe();
    this.send({ do: "look", window: this.plot.window }, "window");
  }
}

/**
 * Drops the digits finer than `precision`, which keeps links and boxes short.
 * @param {number} value
 * @param {number} precision
 */
function roundTo(value, precision) {
  const unit = 10 ** Math.floor(Math.log10(precision) + 1e-9);
  return Number((Math.round(value / unit) * unit).toPrecision(14)) + 0;
}
