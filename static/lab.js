// The page: shows the parts that Python sends, and sends back what the visitor does.

import { Address } from "descentlab/hosts/address.js";
import { reportAspect } from "descentlab/drawing/aspect.js";
import { Channel } from "descentlab/hosts/channel.js";
import { reportSilence } from "descentlab/hosts/connection.js";
import { isGuest } from "descentlab/hosts/guest.js";
import { wireControls, wireKeys } from "descentlab/controls/controls.js";
import { wireData } from "descentlab/controls/data.js";
import { wireExports } from "descentlab/controls/exports.js";
import { Gestures } from "descentlab/controls/gestures.js";
import { wireGlossary } from "descentlab/controls/glossary.js";
import { BokehBackground } from "descentlab/drawing/background.js";
import { CanvasBackground } from "descentlab/drawing/canvas-background.js";
import { wireLessons } from "descentlab/controls/lessons.js";
import { Player } from "descentlab/controls/player.js";
import { Plot, styleOf } from "descentlab/drawing/plot.js";
import { fill, showValues } from "descentlab/controls/regions.js";
import { wirePresenting } from "descentlab/controls/presenting.js";
import { wirePlayback } from "descentlab/controls/playback.js";
import { wireAnnouncer } from "descentlab/controls/announcer.js";
import { wireCoefficients } from "descentlab/controls/coefficients.js";
import { wireHomework } from "descentlab/controls/homework.js";
import { wireRelief } from "descentlab/controls/relief.js";

// Each takes the lab and listens to its events.
const FEATURES = [
  reportAspect, wireData, wireCoefficients, wireExports, wireGlossary,
  wireHomework, wireLessons, wirePresenting, wireRelief, wireAnnouncer,
];

/** Announces on its root element each action as a `sent` event, each message as `parts`, and each frame as `drawn`. */
export class Lab {
  parts = /** @type {Parts} */ ({}); // the latest of every part
  /** @type {Record<string, Plot>} */
  plots = {};
  player = new Player(() => this.#draw());
  #aspect = 1.2;
  #corner = { width: 0, height: 0 };
  #reportedStep = 0;
  #working = false;
  #gesture = 0;
  #noticeTimer = 0;
  /** @type {string | undefined} */
  #focusNext;

  /**
   * @param {HTMLElement} root
   * @param {Parts} opening
   * @param {(lab: Lab) => void} silent called when Python has long given no answer
   */
  constructor(root, opening, silent = reportSilence) {
    this.root = Object.assign(root, { lab: this }); // where Panel's entry, tests and the console can reach it
    this.style = styleOf(root);
    this.address = new Address(opening.address !== null);
    this.channel = new Channel({
      show: (parts) => this.#show(parts),
      playhead: () => (this.#reportedStep = this.player.step),
      silent: () => silent(this),
    });
    for (const host of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-slot]"))) {
      this.#addPlot(host, opening.plots);
    }
    this.gestures = new Gestures(this.plots.landscape, this.send, () => this.#reframe(), (event) => this.#zooms(event));
    this.plots.landscape.addLabels = (labels) => this.#labelStart(labels);
    new ResizeObserver(([{ contentRect }]) => {
      this.#corner = contentRect;
      this.#reframe();
    }).observe(this.#find(".corner"));
    this.showPlayback = wirePlayback(root, this.player);
    // A gesture lasts until the next press, or until a slider is let go.
    for (const type of ["pointerdown", "keydown", "change"]) {
      root.addEventListener(type, (event) => (this.#gesture += Number(!(/** @type {KeyboardEvent} */ (event).repeat))), { capture: true });
    }
    for (const type of ["pointerup", "change", "keyup", "focusout"]) {
      root.addEventListener(type, ({ target }) => {
        if (this.parts.looks?.sliced && /** @type {Element} */ (target).matches("[data-slide]")) this.send({ do: "let_go" }, "let go");
      });
    }
    wireControls(root, this.send);
    wireKeys(root, this.address.owned ? document : root);
    root.addEventListener("click", (event) => this.#click(/** @type {Element} */ (event.target)));
    root.classList.toggle("embedded", !this.address.owned);
    if (!this.address.owned) root.tabIndex = -1; // so that the keys work after a click anywhere in it

    const { asked } = this.address;
    if (this.address.owned && opening.address !== asked) this.send({ do: "open_link", link: asked });
    else if (opening.progress !== null) this.send({ do: "look" });
    for (const wire of FEATURES) wire(this);
    this.#show(opening);
  }

  /** The limit is for a tab in the background, which draws nothing. */
  firstPaint() {
    return Promise.race([this.plots.landscape.backdrop?.painted, new Promise((wake) => setTimeout(wake, 400))]);
  }

  /** @param {any} model Panel's component, or the site's worker */
  connect(model) {
    this.channel.connect(model, model.opened ? undefined : { do: "open_link", link: this.address.asked, stay: "run" in this.parts });
  }

  /**
   * Actions with one key are moves of the same thing. Within a gesture only the latest matters, and they undo as one.
   * @type {(action: Action, key?: string) => void}
   */
  send = (action, key) => {
    const gesture = key && `${key} ${this.#gesture}`;
    this.root.setAttribute("aria-busy", "true");
    this.channel.send({ ...action, gesture }, gesture);
    this.root.dispatchEvent(new CustomEvent("sent", { detail: action }));
  };

  /**
   * @param {string} text
   * @param {number} seconds how long it stays; 0 for good
   */
  notify(text, seconds) {
    const notice = this.#find(".notice");
    Object.assign(notice, { textContent: text, hidden: false });
    clearTimeout(this.#noticeTimer);
    if (seconds) this.#noticeTimer = window.setTimeout(() => (notice.hidden = true), 1000 * seconds);
  }

  /** @param {string} selector */
  #find(selector) {
    return /** @type {HTMLElement} */ (this.root.querySelector(selector));
  }

  /**
   * @param {HTMLElement} host
   * @param {Parts["plots"]} blanks
   */
  #addPlot(host, blanks) {
    const slot = host.dataset.slot ?? "";
    const plot = (this.plots[slot] = new Plot(host, () => this.#resized()));
    plot.backdrop = slot === "landscape" ? new BokehBackground(blanks.landscape, host) : new CanvasBackground(host);
    host.addEventListener("click", (event) => {
      const pixel = plot.pixelOf(event);
      const [x, y] = plot.frame.toPlane(pixel);
      if (plot.chart?.pickable && plot.frame.holds(pixel)) this.send({ do: "pick", slot, x, y, cue: "play" });
    });
  }

  /** @param {Parts} parts */
  #show(parts) {
    const { plots, gestures, root } = this;
    const settled = this.channel.settled;
    Object.assign(this.parts, parts);
    for (const [key, part] of Object.entries(parts)) {
      const [kind, name] = key.split(":");
      if (kind === "html") fill(this.#find(`[data-region=${name}]`), part);
      if (kind === "chart") plots[name].show(part);
      if (kind === "background") Object.assign(plots[name], { background: part, stale: true });
    }
    if (parts.looks) this.#restyle(parts.looks);
    if (parts.notice) this.notify(parts.notice, 6);
    for (const [name, can] of Object.entries(parts.history ?? {})) {
      this.#find(`[data-history=${name}]`).setAttribute("aria-disabled", String(!can));
    }
    if ("outOfView" in parts) root.classList.toggle("out-of-view", parts.outOfView);
    if ("growing" in parts) root.classList.toggle("growing", parts.growing);
    if ("awaitsVerdict" in parts) root.classList.toggle("awaits-verdict", parts.awaitsVerdict);
    if (parts.link || settled) this.address.show(this.parts.link);
    if ("steps" in parts || "cue" in parts || "growing" in parts) this.player.load(this.parts.steps, parts.cue, this.parts.growing);
    if (settled || !gestures.busy) showValues(root, settled);
    // Until Python has caught up with the pointer, its start and window are old news.
    if ((settled || parts.plots) && !gestures.busy) gestures.start = /** @type {Point} */ (this.parts.start);
    if (settled && parts["chart:landscape"] && !gestures.busy) plots.landscape.window = null;

    const progress = /** @type {HTMLProgressElement} */ (this.#find(".working"));
    this.#working = parts.progress !== null || parts.waiting;
    if (progress.hidden === this.#working) progress.hidden = !this.#working;
    if (this.#working) progress.value = parts.progress ?? 0.5;
    if (settled && this.#focusNext) {
      /** @type {HTMLInputElement | null} */ (root.querySelector(`#${this.#focusNext}`))?.select();
      this.#focusNext = undefined;
    }
    root.dispatchEvent(new CustomEvent("parts", { detail: parts }));
    this.player.redraw();
  }

  /** @param {Record<string, unknown>} looks */
  #restyle(looks) {
    Object.assign(this.root.dataset, looks);
    this.root.style.setProperty("--accent", `var(--${looks.accent})`);
    this.#resized();
  }

  #resized() {
    this.style = styleOf(this.root);
    for (const plot of Object.values(this.plots)) plot.stale = true;
    const [width, height] = this.plots.landscape.size;
    if (height && Math.abs(Math.log(width / height / this.#aspect)) > 0.13) { // the contours' margin covers less
      this.send({ do: "look", aspect: (this.#aspect = width / height) }, "aspect");
    }
    this.player.redraw();
  }

  /**
   * A guest leaves the plain wheel to scroll the page around it.
   * @param {WheelEvent} event a touchpad's pinch comes with Ctrl
   */
  #zooms({ ctrlKey, metaKey }) {
    if (ctrlKey || metaKey || !isGuest(this.root)) return true;
    if (this.#find(".notice").hidden) this.notify("To zoom, hold Ctrl or ⌘ and scroll, or pinch.", 2);
    return false;
  }

  #reframe() {
    this.plots.landscape.stale = true;
    this.plots.landscape.reframe(this.style);
    this.player.redraw();
  }

  #draw() {
    const { player, root, parts } = this;
    for (const plot of Object.values(this.plots)) plot.draw(player.shown, parts.run ?? null, this.style);
    this.gestures.drawHandle();
    this.showPlayback(parts.run ?? null);
    if (parts.followsPlayhead && player.step !== this.#reportedStep) this.send({ do: "look" }, "playhead");
    const linkIsBehind = (parts.stepInLink ?? player.step) !== player.step && !player.playing;
    if (linkIsBehind && this.channel.settled && !this.#working) this.send({ do: "look" }, "playhead");
    if (this.channel.settled && !this.#working) root.setAttribute("aria-busy", "false");
    root.dispatchEvent(new CustomEvent("drawn"));
  }

  /** @param {import("descentlab/drawing/labels.js").Labels} labels */
  #labelStart(labels) {
    const [x, y] = this.gestures.startPixel;
    const [width, height] = this.plots.landscape.size;
    const zoom = this.style.zoom;
    labels.reserve([x - 13, x + 13, y - 13, y + 13]);
    labels.reserve([width - this.#corner.width - 12, width, 0, this.#corner.height + 12]);
    labels.reserve([0, 30 * zoom, 0, height]); // the tick labels, and the key
    labels.reserve([0, width, height - 22 * zoom, height]);
    labels.reserve([width - 170 * zoom, width, height - 78 * zoom, height]);
    this.root.classList.toggle("key-in-the-way", labels.meets([width - 164 * zoom, width, height - 80 * zoom, height - 40 * zoom]));
    // A lesson says itself what to do, and the long hint would cover its small picture.
    const isLed = this.root.dataset.present === "true" || this.root.querySelector(".lesson");
    const hint = isLed ? "start" : `start: ${matchMedia("(pointer: coarse)").matches ? "tap" : "click"} anywhere, or drag`;
    if (!this.gestures.used) labels.add(hint, "ink", [[x, y]], 22);
  }

  /** In one narrow column, what a button starts would play out of sight. */
  #showPicture() {
    const picture = this.plots.model.chart ? this.plots.model.host : this.#find(".scenery");
    const { top, height } = picture.getBoundingClientRect();
    if (top < -height / 2) picture.scrollIntoView({ block: "nearest" });
  }

  /** @param {Element} target */
  async #click(target) {
    this.#focusNext = target.closest("[data-focus]")?.getAttribute("data-focus") ?? undefined;
    if (target.closest("[data-show-picture]")) this.#showPicture();
    if (!target.closest("[data-copy-link]")) return;
    const copied = await this.address.copy();
    const caveat = this.parts.linkCaveat;
    if (copied) return this.notify(`Link copied. ${caveat ?? ""}`, caveat ? 10 : 3);
    // A frame or a notebook has no address bar to copy it from.
    this.offerToCopy("Link", this.address.url, `The browser keeps the clipboard closed, so copy the link from here. ${caveat ?? ""}`);
  }

  /**
   * @param {string} ariaLabel
   * @param {string} value
   * @param {string} advice
   */
  offerToCopy(ariaLabel, value, advice) {
    this.notify(advice, 0);
    const notice = this.#find(".notice");
    const box = Object.assign(document.createElement("input"), { className: "box", readOnly: true, value, ariaLabel });
    box.style.cssText = "display: block; width: 100%; margin-top: 0.4em; color: var(--ink); text-align: left";
    box.onblur = () => (notice.hidden = true);
    notice.appendChild(box).focus();
    box.select();
  }
}
