// Draws the site's page from what its HTML holds, and then starts Python beside it.

import "descentlab/vendor/popover-polyfill.js";
import { unpackText } from "descentlab/hosts/unpack.js";
import { Lab } from "descentlab/lab.js";
import { Python } from "descentlab/site/python.js";
import { Status } from "descentlab/site/status.js";

const root = /** @type {HTMLElement} */ (document.querySelector(".lab"));
const [packed, manifest] = ["opening", "manifest"].map((id) => document.getElementById(id)?.textContent ?? "");
const opening = /** @type {Parts} */ (unpackText(packed));
const isOpening = ["", opening.link].includes(location.search);
const status = new Status(root, isOpening);

if (typeof Bokeh === "undefined") {
  status.failed("download", "Bokeh's script is missing");
} else {
  // The picture in the page is of one experiment, and must not stand in for another.
  const { plots, progress, start } = opening;
  const lab = new Lab(root, /** @type {Parts} */ ({ ...(isOpening ? opening : { plots, progress, start }), address: location.search }), (lab) => status.silent(lab));
  status.follow(lab);
  if (isOpening) await lab.firstPaint();
  if (!status.hasFailed) new Python(lab, JSON.parse(manifest), status);
}
