// Turns what happens to the controls into actions. Each control says what it does in attributes: see controls.html.

import { editing, unanswered } from "descentlab/controls/regions.js";
import { isGuest, passToHost } from "descentlab/hosts/guest.js";

const KEY_STRIDES = { ArrowLeft: -0.01, ArrowDown: -0.01, ArrowRight: 0.01, ArrowUp: 0.01 };
const FREE_TEXT = "[data-setting=formula], [data-setting=label]";

/**
 * @param {EventTarget | null} control
 * @returns {control is HTMLInputElement & {type: "text"}}
 */
const isBox = (control) => control instanceof HTMLInputElement && control.type === "text" && "setting" in control.dataset;

/** @param {Element} box whose text may be unsent, or refused */
const holdsDraft = (box) => editing.has(box) || box.matches("[aria-invalid]");

/**
 * @param {HTMLElement} root
 * @param {(action: Action, key?: string) => void} send
 */
export function wireControls(root, send) {
  /** @param {HTMLInputElement} slider */
  const slide = (slider) =>
    send({ do: "slide", name: slider.dataset.slide ?? "", position: slider.valueAsNumber, cue: "end" }, slider.dataset.slide);

  /** @param {HTMLInputElement} control */
  function commit(control) {
    const { setting, cue } = control.dataset;
    editing.delete(control);
    if (!setting) return;
    unanswered.add(control);
    // Boxes side by side with one name are the parts of one value, as the start's x and y are.
    const parts = /** @type {HTMLInputElement[]} */ ([
      ...(control.parentElement?.querySelectorAll(`[data-setting="${setting}"]`) ?? []),
    ]);
    const values = parts.map((part) => (part.type === "checkbox" ? part.checked : part.value));
    const value = values.length > 1 ? values : values[0];
    send({ do: "change", values: { [setting]: value }, typed: isBox(control), cue: cue ? Number(cue) : null });
  }

  /** Typed text is sent before whatever is done next, or it would be taken for a change to what that brings. */
  const commitBoxes = () => [...root.querySelectorAll("[data-setting]")].filter(isBox).filter((box) => editing.has(box)).forEach(commit);
  for (const type of ["pointerdown", "click", "focusout"]) {
    root.addEventListener(type, ({ target }) => (type !== "focusout" && isBox(target)) || commitBoxes(), { capture: true });
  }

  root.addEventListener("click", (event) => {
    const control = /** @type {Element} */ (event.target).closest("[data-action]");
    if (!control || (event.detail > 1 && control.matches("[data-once]"))) return;
    send(JSON.parse(control.getAttribute("data-action") ?? ""));
  });

  root.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    editing.add(target);
    if (target.dataset.slide) slide(target);
  });

  // A box would turn line breaks into spaces, which joins two lines of a formula or lengthens a comment.
  root.addEventListener("paste", (event) => {
    const lines = event.clipboardData?.getData("text/plain").trim().split(/\r?\n/) ?? [];
    if (!isBox(event.target) || event.target.dataset.setting !== "formula" || lines.length < 2) return;
    event.preventDefault();
    document.execCommand("insertText", false, lines.join("⏎"));
  });

  root.addEventListener("change", ({ target }) => {
    if (!isBox(target) || editing.has(target)) commit(/** @type {HTMLInputElement} */ (target));
  });

  root.addEventListener("focusout", ({ target }) => target && editing.delete(target));

  root.addEventListener("keydown", (event) => {
    const box = event.target;
    if (!isBox(box) || !holdsDraft(box) || event.isComposing) return;
    if (event.key === "Enter") commit(box);
    if (event.key !== "Escape") return;
    event.preventDefault();
    editing.delete(box);
    send({ do: "discard_draft", name: box.dataset.setting ?? "" });
  });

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
  let pointing = false; // the focus is where a click left it, not where Tab took it
  root.addEventListener("pointerdown", () => (pointing = true), { capture: true });
  for (const type of /** @type {const} */ (["keydown", "keyup"])) { // of a Tab from outside, only the release is heard
    root.addEventListener(type, ({ key, altKey, metaKey }) => (pointing &&= key !== "Tab" || altKey || metaKey), { capture: true });
  }

  listener.addEventListener("keydown", (any) => {
    const event = /** @type {KeyboardEvent} */ (any);
    const focused = /** @type {Element} */ (event.composedPath()[0]);
    const name = keyName(event);
    const presenting = root.dataset.present === "true";
    // A presenter who has entered a value is done with its box, and the next key is a shortcut again.
    if (presenting && name === "Enter" && isBox(focused) && !event.isComposing) return dropFocus(root);
    if (event.defaultPrevented || event.altKey) return;
    if (usesKey(focused, name, pointing) && !(presenting && isFromClicker(focused, name))) return;
    const button = [...root.querySelectorAll("[data-key]")].find((each) =>
      each.getAttribute("data-key")?.split("|").includes(name),
    );
    if (name.startsWith("Page") && isGuest(root) && !button?.matches(".lesson :enabled")) {
      if (focused.matches("[type=range], select")) event.preventDefault(); // they would take it for a change of value
      return passToHost(event);
    }
    if (!(button instanceof HTMLElement)) return;
    if ((pointing && focused.matches("button, summary, select")) || (presenting && isBox(focused))) {
      if (name !== "Escape" && !name.startsWith("Ctrl+")) dropFocus(root);
    }
    event.preventDefault();
    event.stopPropagation(); // a notebook has its own use for Ctrl+Z
    if (!(event.repeat && button.matches("[data-once]"))) button.click();
  });
}

/**
 * Such as `PageDown` or `Ctrl+Shift+z`. Cmd counts as Ctrl.
 * @param {KeyboardEvent} event
 */
function keyName({ key, code, ctrlKey, metaKey, shiftKey }) {
  if (!ctrlKey && !metaKey) return key;
  const letter = /^[ -~]+$/.test(key) ? key : code.replace("Key", ""); // a Greek or Cyrillic keyboard has no z
  return `Ctrl+${shiftKey ? "Shift+" : ""}${letter.toLowerCase()}`;
}

/**
 * Takes the focus off a control. An embedded lab keeps it, since it hears keys only while it has it.
 * @param {HTMLElement} root
 */
export function dropFocus(root) {
  if (root.matches(".embedded")) root.focus({ preventScroll: true });
  else /** @type {HTMLElement | null} */ (root.querySelector(":focus"))?.blur();
}

/**
 * @param {Element} focused
 * @param {string} name
 * @param {boolean} pointing a button or menu that was clicked has done its job, and needs no keys
 */
function usesKey(focused, name, pointing) {
  const takesText = focused.matches("input:not([type=range], [type=checkbox], [type=file]), textarea");
  if (name.startsWith("Ctrl+")) return isBox(focused) ? holdsDraft(focused) : takesText;
  if (pointing && !takesText && !focused.closest("dialog")) return false;
  if (takesText || focused.matches("select")) return !/^Page|^Escape/.test(name);
  return name === " " && focused.matches("button, summary, [type=checkbox]");
}

/**
 * A clicker's blank-screen button sends B or a period. In a box it is told from typing by making no sense at the caret.
 * @param {Element} focused
 * @param {string} name
 */
function isFromClicker(focused, name) {
  if (!/^[bB.]$/.test(name)) return false;
  if (!isBox(focused) || focused.matches(FREE_TEXT)) return focused.matches("select");
  const [before, after] = [focused.value.slice(0, focused.selectionStart ?? 0), focused.value.slice(focused.selectionEnd ?? 0)];
  if (name === ".") return /(\.\d*|[a-z)])$/i.test(before) || /^\d*\./.test(after);
  return !/[a-z]$/.test(before); // as in abs
}
