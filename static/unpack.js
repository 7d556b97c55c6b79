const ARRAYS = { float64: Float64Array, float32: Float32Array, uint8: Uint8Array };

/**
 * The message, with its arrays as views of the block.
 * @param {Packed} packed
 * @returns {Parts}
 */
export function unpack({ text, block }) {
  return JSON.parse(text, (_, value) =>
    value?.$array ? new ARRAYS[/** @type {"float64"} */ (value.$array)](block, value.offset, value.length) : value,
  );
}
