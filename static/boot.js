// Draws the served page from what its HTML holds, and only then loads Panel and connects.

import { Lab } from "descentlab/lab.js";
import { unpackText } from "descentlab/unpack.js";

const root = /** @type {HTMLElement} */ (document.querySelector(".lab"));
const lab = new Lab(root, unpackText(document.getElementById("opening")?.textContent ?? ""));

// The limit is for a tab in the background, which draws nothing.
await Promise.race([lab.plots.landscape.backdrop?.painted, new Promise((wake) => setTimeout(wake, 400))]);

const { content } = /** @type {HTMLTemplateElement} */ (document.getElementById("connection"));
for (const inert of content.querySelectorAll("script")) {
  const script = Object.assign(document.createElement("script"), { text: inert.text });
  for (const { name, value } of inert.attributes) script.setAttribute(name, value);
  document.body.append(script);
  if (script.src) await new Promise((done) => (script.onload = script.onerror = done));
}
