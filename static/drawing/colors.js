/**
 * Red, green and blue, from 0 to 255.
 * @param {string} color as #rrggbb
 */
export const channels = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));

/**
 * @param {string} from a colour as #rrggbb
 * @param {string} to
 * @param {number} share
 */
export function mix(from, to, share) {
  const ends = channels(to);
  return `rgb(${channels(from).map((start, i) => Math.round(start * (1 - share) + ends[i] * share))})`;
}
