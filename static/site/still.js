// A PNG where there is no matplotlib: a still of the replay, which the browser lays out and paints.

const WIDTH = 1280;
const DENSITY = 2;

/**
 * @param {Uint8Array} replay its HTML
 * @returns {Promise<Blob>}
 */
export async function stillOf(replay) {
  const frame = Object.assign(document.createElement("iframe"), { inert: true });
  // On screen, since a browser draws nothing in a frame that is not.
  frame.style.cssText = `position: fixed; top: 0; left: 0; width: ${WIDTH}px; height: 900px; border: 0; opacity: 0; pointer-events: none`;
  frame.srcdoc = new TextDecoder().decode(replay).replace("<head>", `<head><script>devicePixelRatio = ${DENSITY}</script>`);
  const drawn = new Promise((done, failed) => {
    frame.addEventListener("drawn", done);
    frame.addEventListener("failed", failed);
  });
  document.body.append(frame);
  try {
    await drawn;
    return await photograph(/** @type {HTMLElement} */ (frame.contentDocument?.querySelector(".lab")));
  } finally {
    frame.remove();
  }
}

/**
 * The words come by way of an SVG image. That has no canvases, so they are copied on top.
 * @param {HTMLElement} root
 * @returns {Promise<Blob>}
 */
async function photograph(root) {
  const { width, height } = root.getBoundingClientRect();
  const markup = [...root.ownerDocument.querySelectorAll("style"), root].map((node) => new XMLSerializer().serializeToString(node));
  const words = new Image();
  words.src = `data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><foreignObject width="100%" height="100%">${markup.join("")}</foreignObject></svg>`,
  )}`;
  await words.decode();

  const picture = Object.assign(document.createElement("canvas"), { width: width * DENSITY, height: height * DENSITY });
  const context = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  context.scale(DENSITY, DENSITY);
  context.drawImage(words, 0, 0, width, height);
  for (const canvas of root.querySelectorAll("canvas")) {
    const box = canvas.getBoundingClientRect();
    if (canvas.width && canvas.height) context.drawImage(canvas, box.left, box.top, box.width, box.height);
  }
  return new Promise((done, failed) => picture.toBlob((png) => (png ? done(png) : failed(new Error("The picture is too large.")))));
}
