// A lab in a notebook or an app while Python does not answer: what it has still plays, and every other control is off.

import { showValues } from "descentlab/controls/regions.js";

const WHY = "Python is not answering, so the settings are off and only playback works, until a busy kernel is free or this cell is run again.";
const NEEDS_PYTHON = ":is(button, input, select, textarea):enabled:not([data-player], [data-command])";

export class PlaybackOnly {
  /** @type {AbortController | undefined} */
  #lasting;

  /** @param {import("descentlab/lab.js").Lab} lab */
  constructor(lab) {
    this.lab = lab;
  }

  begin() {
    if (this.#lasting) return;
    const { root, parts, player, plots, gestures } = this.lab;
    const { signal } = (this.#lasting = new AbortController());

    if (root.matches(":focus-within")) root.focus({ preventScroll: true }); // which sends typed text, and keeps playback's keys
    // What was changed meanwhile still waits for Python. Until then, the controls must agree with the picture.
    showValues(root, true);
    Object.assign(gestures, { start: parts.start, used: true }); // and no hint invites a click
    Object.assign(plots.landscape, { window: null, stale: true });

    const controls = /** @type {HTMLButtonElement[]} */ ([...root.querySelectorAll(NEEDS_PYTHON)]);
    const banner = Object.assign(document.createElement("p"), { className: "why-off", role: "status", textContent: WHY });
    if (parts.followsPlayhead) banner.append(" This tab stays at the step that it shows.");
    /** @param {boolean} off */
    const turn = (off) => {
      for (const control of controls) control.disabled = off;
      plots.landscape.host.tabIndex = off ? -1 : 0;
      root.classList.toggle("playback-only", off);
      if (off) root.prepend(banner);
      else banner.remove();
    };
    turn(true);
    signal.onabort = () => turn(false);

    // Shortcuts press elements that cannot be disabled.
    root.addEventListener("click", (event) => {
      if (/** @type {Element} */ (event.target).closest("[data-action]")) event.stopPropagation();
    }, { capture: true, signal });
    root.addEventListener("drawn", () => root.setAttribute("aria-busy", "false"), { signal });
    player.redraw();
  }

  end() {
    this.#lasting?.abort();
    this.#lasting = undefined;
  }
}
