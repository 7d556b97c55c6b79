// A fit's coefficients at the playhead.

import { write } from "descentlab/controls/regions.js";
import { numeral } from "descentlab/drawing/numerals.js";

/** @typedef {import("descentlab/lab.js").Lab} Lab */

/** @param {Lab} lab */
export function wireCoefficients(lab) {
  lab.root.addEventListener("drawn", () => showCoefficients(lab));
}

/** @param {Lab} lab */
function showCoefficients({ root, parts, player }) {
  if (!parts.coefficients) return;
  const { buffer, byteOffset, length } = parts.coefficients;
  const values = new Float64Array(buffer, byteOffset, length / 8);
  const cells = root.querySelectorAll("[data-coefficient]");
  const first = Math.min(player.step * cells.length, values.length - cells.length);
  cells.forEach((cell, i) => write(cell, numeral(values[first + i], 4)));
}
