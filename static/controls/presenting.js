// The commands that keys and buttons name in `data-command`, and the drawer of controls while presenting.

import { dropFocus } from "descentlab/controls/controls.js";
import { reliefOf } from "descentlab/controls/relief.js";

/** @param {import("descentlab/lab.js").Lab} lab */
export function wirePresenting(lab) {
  const { root, player } = lab;
  const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (root.querySelector(selector));
  const keys = /** @type {HTMLDialogElement} */ (find("dialog.keys"));
  const drawer = find(".drawer");
  /** @param {boolean} shown */
  function showControls(shown) {
    if (!shown && root.dataset.present === "true" && find(".controls").matches(":focus-within")) dropFocus(root);
    drawer.ariaExpanded = String(root.classList.toggle("with-controls", shown));
    // Tab goes on from the sliders, which a lecture needs most. No control has the focus yet, so every shortcut still works.
    if (shown) Object.assign(find("[data-region=sliders]"), { tabIndex: -1, style: "outline: none" }).focus();
  }
  /** @type {Record<string, () => unknown>} */
  const commands = {
    toggle: () => player.toggle(),
    forward: () => player.seek(player.step + 1),
    back: () => player.seek(player.step - 1),
    reset: () => player.seek(0),
    end: () => player.seek(Infinity),
    turnLeft: () => reliefOf(root)?.turn(-1, 0),
    turnRight: () => reliefOf(root)?.turn(1, 0),
    help: () => (keys.open ? keys.close() : keys.showModal()),
    controls: () => showControls(drawer.ariaExpanded !== "true"),
    fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : document.fullscreenEnabled && root.requestFullscreen()),
    leave: () => {
      const open = root.querySelector("dialog[open], :popover-open, .masthead details[open]");
      if (open instanceof HTMLDialogElement && open.open) open.close();
      else if (open instanceof HTMLDetailsElement) open.open = false;
      else if (open instanceof HTMLElement) open.hidePopover();
      else if (drawer.ariaExpanded === "true") showControls(false);
      else lab.send({ do: "change", values: { present: false } });
    },
  };

  root.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    // What the mouse clicked would keep the focus, and take the presenter's next arrow for itself.
    if (event.detail && root.dataset.present === "true" && target.closest("[type=range], .plot")) dropFocus(root);
    commands[target.closest("[data-command]")?.getAttribute("data-command") ?? ""]?.();
  });

  root.addEventListener("parts", (event) => {
    const { looks } = /** @type {CustomEvent<Parts>} */ (event).detail;
    if (looks && !looks.present) showControls(false);
  });
}
