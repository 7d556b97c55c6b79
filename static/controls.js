// Turns what happens to the controls into actions. Each control says what it does in attributes: see controls.html.

import { editing } from "descentlab/regions.js";

const KEY_STRIDES = { ArrowLeft: -0.01, ArrowDown: -0.01, ArrowRight: 0.01, ArrowUp: 0.01 };

/**
 * @param {HTMLElement} root
 * @param {(action: Action, key?: string) => void} send
 */
export function wireControls(root, send) {
  /** @param {HTMLInputElement} slider */
  const slide = (slider) =>
    send({ do: "slide", name: slider.dataset.slide, position: slider.valueAsNumber, cue: "end" }, slider.dataset.slide);

  root.addEventListener("click", (event) => {
    const action = /** @type {Element} */ (event.target).closest("[data-action]")?.getAttribute("data-action");
    if (action) send(JSON.parse(action));
  });

  root.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    editing.add(target);
    if (target.dataset.slide) slide(target);
  });

  root.addEventListener("change", (event) => {
    const control = /** @type {HTMLInputElement} */ (event.target);
    const { setting, cue } = control.dataset;
    editing.delete(control);
    if (!setting) return;
    // Boxes side by side with one name are the parts of one value, as the start's x and y are.
    const parts = /** @type {HTMLInputElement[]} */ ([
      ...(control.parentElement?.querySelectorAll(`[data-setting="${setting}"]`) ?? []),
    ]);
    const values = parts.map((part) => (part.type === "checkbox" ? part.checked : part.value));
    const action = { do: "change", values: { [setting]: values.length > 1 ? values : values[0] } };
    send(cue ? { ...action, cue: Number(cue) } : action);
  });

  root.addEventListener("focusout", ({ target }) => target && editing.delete(target));

  root.addEventListener("keydown", (event) => {
    const slider = event.target;
    const stride = KEY_STRIDES[/** @type {"ArrowUp"} */ (event.key)];
    if (!(stride && slider instanceof HTMLInputElement && slider.dataset.slide)) return;
    event.preventDefault(); // the slider's own step is too fine to get off a landmark
    slider.valueAsNumber += stride;
    slide(slider);
  });
}

/**
 * A key presses the button that names it in `data-key`, unless the focused control has its own use for it.
 * @param {HTMLElement} root
 * @param {EventTarget} listener
 */
export function wireKeys(root, listener) {
  listener.addEventListener("keydown", (any) => {
    const event = /** @type {KeyboardEvent} */ (any);
    const focused = /** @type {Element} */ (event.composedPath()[0]);
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (focused.matches("input:not([type=range], [type=checkbox]), textarea, select") && !/^Page|^Escape/.test(event.key)) return;
    if (event.key === " " && focused.matches("button, summary, [type=checkbox]")) return;
    const button = [...root.querySelectorAll("[data-key]")].find((each) =>
      each.getAttribute("data-key")?.split("|").includes(event.key),
    );
    if (!(button instanceof HTMLElement)) return;
    event.preventDefault();
    button.click();
  });
}
