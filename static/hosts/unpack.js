const ARRAYS = { float64: Float64Array, float32: Float32Array, uint16: Uint16Array, uint8: Uint8Array };
const GAP = 65535;

/**
 * The message, with its arrays as views of the block.
 * @param {Packed} packed
 * @returns {any} a page's parts, or a replay's
 */
export function unpack({ text, block }) {
  return JSON.parse(text, (_, value) => {
    if (value?.$array) return new ARRAYS[/** @type {"float64"} */ (value.$array)](block, value.offset, value.length);
    if (!value?.$shares) return value;
    const { $shares, low, high } = value;
    return new Float64Array($shares).map((share) => (share === GAP ? NaN : low + ((high - low) * share) / (GAP - 1)));
  });
}

/** @param {string} json a message that is written into a page, with its block in base64 */
export function unpackText(json) {
  const { text, block } = JSON.parse(json);
  const characters = atob(block);
  const bytes = new Uint8Array(characters.length).map((_, i) => characters.charCodeAt(i));
  return unpack({ text, block: bytes.buffer });
}
