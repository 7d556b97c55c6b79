// Panel's entry in a notebook, where the component brings the whole page with it.

import "descentlab/vendor/popover-polyfill.js";
import { Lab } from "descentlab/lab.js";
import { PlaybackOnly } from "descentlab/hosts/playback-only.js";
import { unpack } from "descentlab/hosts/unpack.js";

// A page cannot tell a published notebook from a busy kernel, so it asks, and waits this long for an answer.
const FIRST_ANSWER_MS = 1500;

/** @param {{model: any, el: HTMLElement, view: any}} component */
export function render({ model, el, view }) {
  for (const picture of document.querySelectorAll(`[data-picture-of="${view.model.id}"]`)) picture.remove();
  el.innerHTML = model.esm_constants.page;
  const lab = new Lab(/** @type {HTMLElement} */ (el.querySelector(".lab")), unpack(model.opening), () => playbackOnly.begin());
  const playbackOnly = new PlaybackOnly(lab);
  const timer = setTimeout(() => playbackOnly.begin(), FIRST_ANSWER_MS);
  // Before the lab's own listener, so that the controls are as Python left them when it sends new ones.
  model.on("msg:custom", () => {
    clearTimeout(timer);
    playbackOnly.end();
  });
  lab.send({ do: "look" }, "check");
  lab.connect(model);
}
