// Panel's entry in a notebook, where the component brings the whole page with it.

import "descentlab/vendor/popover-polyfill.js";
import { Lab } from "descentlab/lab.js";
import { unpack } from "descentlab/hosts/unpack.js";

/** @param {{model: any, el: HTMLElement}} component */
export function render({ model, el }) {
  el.innerHTML = model.esm_constants.page;
  new Lab(/** @type {HTMLElement} */ (el.querySelector(".lab")), unpack(model.opening)).connect(model);
}
