// Draws the served page from what its HTML holds, and connects it to its session: see hosts/panel/served.py.

import "descentlab/vendor/popover-polyfill.js";
import { reportSilence } from "descentlab/hosts/connection.js";
import { Lab } from "descentlab/lab.js";
import { unpackText } from "descentlab/hosts/unpack.js";

const MESSAGE_TYPE = "descent-lab";
const CONNECTING_MS = 30_000; // a firewall may drop the connection and say nothing

const root = /** @type {HTMLElement} */ (document.querySelector(".lab"));
const lab = new Lab(root, unpackText(document.getElementById("opening")?.textContent ?? ""));

// Back can restore the page as it was left, but not its connection.
addEventListener("pageshow", ({ persisted }) => persisted && reportSilence(lab));

// Bokeh only logs a connection that failed, and leaves it out of the views that it returns.
const timer = setTimeout(reportSilence, CONNECTING_MS, lab);
const views = await Bokeh.embed.embed_items({}, [JSON.parse(document.getElementById("session")?.textContent ?? "")]);
clearTimeout(timer);
if (views.length) lab.connect(connectionOf(views[0].roots[0].model));
else reportSilence(lab);

/**
 * What Panel's component offers in a notebook.
 * @param {any} model the session's one root
 */
function connectionOf({ document, tags }) {
  const { MessageSentEvent } = Bokeh.require("document");
  return {
    document,
    opened: tags.includes("opened"),
    on: (/** @type {string} */ _, /** @type {(packed: Packed) => void} */ receive) => document.on_message(MESSAGE_TYPE, receive),
    send_msg: (/** @type {string} */ request) => document._trigger_on_change(new MessageSentEvent(document, MESSAGE_TYPE, request)),
  };
}
