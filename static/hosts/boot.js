// Draws the served page from what its HTML holds, and only then loads Panel and connects.

import "descentlab/vendor/popover-polyfill.js";
import { reportSilence } from "descentlab/hosts/connection.js";
import { Lab } from "descentlab/lab.js";
import { unpackText } from "descentlab/hosts/unpack.js";

const CONNECTING_MS = 30_000; // a firewall may drop the connection and say nothing

const root = /** @type {HTMLElement} */ (document.querySelector(".lab"));
const lab = new Lab(root, unpackText(document.getElementById("opening")?.textContent ?? ""));

await lab.firstPaint();

const { content } = /** @type {HTMLTemplateElement} */ (document.getElementById("connection"));
for (const inert of content.querySelectorAll("script")) {
  const script = Object.assign(document.createElement("script"), { text: inert.text });
  for (const { name, value } of inert.attributes) script.setAttribute(name, value);
  document.body.append(script);
  if (script.src) await new Promise((done) => (script.onload = script.onerror = done));
}

// Back can restore the page as it was left, but not its connection.
addEventListener("pageshow", ({ persisted }) => persisted && reportSilence(lab));

// Bokeh only logs a connection that failed, and leaves it out of the views that it returns.
const timer = setTimeout(reportSilence, CONNECTING_MS, lab);
const views = await Bokeh.embed.embed_items({}, [JSON.parse(document.getElementById("session")?.textContent ?? "")]);
clearTimeout(timer);
if (!views.length) reportSilence(lab);
