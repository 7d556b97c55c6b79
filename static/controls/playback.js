// The playback buttons, the scrubber and the readout.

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
    /** @type {Record<string, string>} */
    const readings = {
      step: String(player.step),
      ended: k < player.step ? "ended " : "", // other runs go on
      loss: figures(run.loss[k], 4),
      slope: figures(run.gradientNorm[k], 3),
      point: [run.x[k], run.y[k]].slice(0, run.variables).map((value) => figures(value, 3)).join(", "),
    };
    for (const cell of cells) write(cell, readings[cell.dataset.reads ?? ""]);
  };
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {number} value
 * @param {number} count
 */
function figures(value, count) {
  if (!Number.isFinite(value)) return "undefined";
  return value && Math.abs(value) < 1e-3 ? value.toExponential(count - 1) : value.toPrecision(count);
}
