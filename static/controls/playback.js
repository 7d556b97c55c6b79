// The playback buttons, the scrubber and the readout.

import { numeral } from "descentlab/drawing/numerals.js";
import { write } from "descentlab/controls/regions.js";

/** @typedef {import("descentlab/controls/player.js").Player} Player */

/**
 * @param {HTMLElement} root
 * @param {Player} player
 * @returns {(run: Run | null) => void} shows the playhead, and the run's numbers there
 */
export function wirePlayback(root, player) {
  const control = (/** @type {string} */ name) =>
    /** @type {HTMLInputElement} */ (root.querySelector(`[data-player=${name}]`));
  const [toggle, scrubber, speed] = ["toggle", "scrub", "speed"].map(control);
  const cells = /** @type {HTMLElement[]} */ ([...root.querySelectorAll("[data-reads]")]);

  toggle.onclick = () => player.toggle();
  control("forward").onclick = () => player.seek(player.step + 1);
  control("reset").onclick = () => player.seek(0);
  scrubber.oninput = () => player.seek(scrubber.valueAsNumber);
  speed.onchange = () => (player.speed = Number(speed.value));

  return (run) => {
    write(toggle, player.playing ? "Pause" : "Animate");
    toggle.classList.toggle("playing", player.playing);
    root.classList.toggle("under-way", player.step > 0 && !player.playing);
    if (scrubber.max !== String(player.last)) scrubber.max = String(player.last);
    scrubber.valueAsNumber = player.step;
    if (!run) return;
    const k = Math.min(player.step, run.loss.length - 1);
    const point = (run.columns ?? [run.x, run.y]).slice(0, run.variables.length).map((each) => numeral(each[k], 3, true));
    const ended = k < player.step && !player.growing ? "ended " : ""; // other runs may go on
    /** @type {Record<string, string>} */
    const readings = {
      step: String(player.step),
      name: root.querySelector("[data-selected-name]")?.getAttribute("data-selected-name") ?? "",
      letter: `loss ${run.letter} =`,
      loss: numeral(run.loss[k], 4, true),
      slope: `${run.slope ? `slope ${run.letter}′` : `|∇${run.letter}|`} = ${numeral((run.slope ?? run.gradientNorm)[k], 3, true)}`,
      point: `${ended}at ${listed(run.variables)} = ${listed(point)}`,
    };
    for (const cell of cells) write(cell, readings[cell.dataset.reads ?? ""]);
  };
}

/** @param {string[]} entries */
const listed = (entries) => (entries.length > 1 ? `(${entries.join(", ")})` : entries[0]);
