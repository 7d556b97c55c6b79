// Puts the 3D view on the page once Python first sends a mesh.

import { Surface3D } from "descentlab/drawing/surface-3d.js";

/** @param {import("descentlab/lab.js").Lab} lab */
export function wireRelief(lab) {
  const { root } = lab;
  const [host, caption] = /** @type {HTMLElement[]} */ ([".relief", ".relief-caption"].map((selector) => root.querySelector(selector)));
  /** @type {Surface3D | undefined} */
  let relief;
  root.addEventListener("parts", (event) => {
    const { reliefMesh } = /** @type {CustomEvent<Parts>} */ (event).detail;
    if (!reliefMesh) return;
    caption.textContent = `${reliefMesh.caption} Drag to turn.`;
    relief ??= new Surface3D(host, lab);
    Object.assign(host, { relief });
  });
  root.addEventListener("drawn", () => relief?.draw());
}

/**
 * It is kept on its element, where tests and the console can reach it too.
 * @param {HTMLElement} root
 */
export const reliefOf = (root) => /** @type {{relief?: Surface3D}} */ (root.querySelector(".relief")).relief;
