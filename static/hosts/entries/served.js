// Panel's entry when served, where the page is already on screen and lacks only its connection to Python.

/** @param {{model: any}} component */
export function render({ model }) {
  /** @type {any} */ (document.querySelector(".lab")).lab.connect(model);
}
