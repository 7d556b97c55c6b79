// For the numbers that change without asking Python. They read as those of numerals.py do.

/**
 * `0.111`, `1,375`, `−2` or `9.5·10⁸`.
 * @param {number} value
 * @param {number} figures
 * @param {boolean} [padded] keeps trailing zeros, so that a number which is changing keeps its width
 */
export function numeral(value, figures, padded = false) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "undefined" : value > 0 ? "∞" : "−∞";
  const [sign, size] = [value < 0 ? "−" : "", Math.abs(value)];
  if (!size || (size >= 1e-4 && size < 1e6)) {
    const rounded = size >= 10 ** figures ? Math.round(size) : Number(size.toPrecision(figures));
    return sign + (padded && rounded < 10 ** figures ? rounded.toPrecision(figures) : String(rounded)).replace(/^(\d+)(\d{3})\b/, "$1,$2");
  }
  const [mantissa, exponent] = size.toExponential(figures - 1).split("e").map(Number);
  const raised = [...String(exponent)].map((digit) => (digit === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]));
  return `${sign}${padded ? `${mantissa.toFixed(figures - 1)}·` : mantissa === 1 ? "" : `${mantissa}·`}10${raised.join("")}`;
}
