// Hands the landscape's ranges and contours to a Bokeh plot, through its models' public properties.

import { mix } from "descentlab/drawing/colors.js";
import { numeral } from "descentlab/drawing/numerals.js";

export class BokehBackground {
  /** @type {any} */
  plot;
  /** @type {Map<string, any>} */
  named = new Map();
  /** @type {Map<string, unknown>} */
  shown = new Map();
  #onPainted = () => {};
  /** @type {Promise<void>} */
  painted = new Promise((resolve) => (this.#onPainted = resolve));

  /**
   * @param {string} blank a plot from hosts/panel/bokeh_plots.py, which is built when it first has something to show
   * @param {HTMLElement} host
   */
  constructor(blank, host) {
    this.blank = blank;
    this.host = host;
  }

  /**
   * Touches only what has changed, since each change makes Bokeh lay out and paint the plot again.
   * @param {Chart} _chart
   * @param {Background | null} background
   * @param {import("descentlab/drawing/frame.js").Frame} frame
   * @param {Point} size
   * @param {Style} style
   */
  show(_chart, background, frame, size, style) {
    const [[left, top], [right, bottom]] = [frame.toPlane([0, 0]), frame.toPlane(size)];
    const box = frame.left ? /** @type {Box} */ ([left, right, bottom, top]) : frame.box; // with a curve's margins
    if (!this.plot) this.#mount();
    const axes = [this.named.get("x-axis"), this.named.get("y-axis")];
    const restyled = this.#changed("style", style);
    if (restyled) this.#restyle(axes, style);
    if (this.#changed("box", String(box))) {
      this.plot.x_range.setv({ start: box[0], end: box[1] });
      this.plot.y_range.setv({ start: box[2], end: box[3] });
      this.#pin(axes, box, frame.box);
    }
    if (this.#changed("background", background) || restyled) this.#fill(background, style);
  }

  async #mount() {
    const own = Bokeh.require("document").Document.from_json_string(this.blank);
    [this.plot] = own.roots();
    this.named = new Map([...this.plot.references()].map((model) => [model.name, model]));
    this.#wordTicks();
    const holder = Object.assign(document.createElement("div"), { className: "background", inert: true });
    this.host.prepend(holder);
    await Promise.resolve(); // the caller fills the plot first, so that it is laid out and painted only once
    const views = await Bokeh.embed.add_document_standalone(own, holder);
    await views.find_one(this.plot).ready;
    requestAnimationFrame(() => setTimeout(this.#onPainted));
  }

  /** The landscape's ticks follow a pan before Python answers, so they are worded here. */
  #wordTicks() {
    const { CustomJSTickFormatter } = Bokeh.require("models/formatters/customjs_tick_formatter");
    for (const name of ["x-axis", "y-axis"]) {
      this.named.get(name).formatter = new CustomJSTickFormatter({ args: { numeral }, code: "return numeral(tick, 13)" });
    }
  }

  /**
   * Puts the landscape's tick labels along its inside edges, clear of the corners.
   * @param {any[]} axes
   * @param {Box} box
   * @param {Box} drawn the part of it within the margins
   */
  #pin([across, up], [left, right, bottom, top], drawn) {
    const [width, height] = [right - left, top - bottom];
    // In a small landscape a share of a side is too few pixels for a label.
    const [wide, tall] = [this.host.clientWidth || 600, this.host.clientHeight || 500];
    const [before, below, above] = [Math.max(0.06, 36 / wide), Math.max(0.05, 24 / tall), Math.max(0.08, 34 / tall)];
    across.setv({ fixed_location: bottom, bounds: [Math.max(left + before * width, drawn[0]), Math.min(right - 0.02 * width, drawn[1])] });
    up.setv({ fixed_location: left, bounds: [Math.max(bottom + below * height, drawn[2]), Math.min(top - above * height, drawn[3])] });
    up.ticker.desired_num_ticks = tall < 200 ? 2 : across.ticker.desired_num_ticks; // more would overprint each other
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  #changed(name, value) {
    const changed = this.shown.get(name) !== value;
    this.shown.set(name, value);
    return changed;
  }

  /**
   * @param {any[]} axes
   * @param {Style} style
   */
  #restyle(axes, style) {
    for (const axis of axes) {
      axis.setv({
        major_label_text_color: style.color("contour"),
        major_label_text_font: style.font,
        major_label_text_font_size: `${Math.round(12 * style.zoom)}px`,
      });
    }
  }

  /**
   * @param {Background | null} background
   * @param {Style} style
   */
  #fill(background, style) {
    const { xs = [], ys = [], heights = [], line } = /** @type {Partial<Contours>} */ (background?.kind === "Contours" ? background : {});
    if (line && this.#changed("contour line", style)) {
      const [line_color, line_alpha, line_width] = [style.color(line.color), line.alpha, line.width].map((value) => ({ value }));
      this.named.get("contour-renderer").glyph.setv({ line_color, line_alpha, line_width });
    }
    const color = heights.map((height) => mix(style.color("low"), style.color("high"), height));
    this.named.get("contours").setv({ data: { xs, ys, color } });
  }
}
