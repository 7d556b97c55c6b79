// In a frame, a notebook or an app, the page around the lab has its own use for the wheel and for Page Up and Page Down.

/**
 * Filling the screen, the lab is nobody's guest.
 * @param {Element} root
 */
export const isGuest = (root) => (parent !== window || root.matches(".embedded")) && !document.fullscreenElement;

/**
 * Keys do not leave a frame by themselves. A page of another origin cannot be sent one, only given the keyboard for the next.
 * @param {KeyboardEvent} event
 */
export function passToHost(event) {
  if (parent === window) return;
  const { key, code, keyCode, shiftKey, repeat } = event; // slide decks still read keyCode
  const copy = new KeyboardEvent("keydown", { key, code, keyCode, shiftKey, repeat, bubbles: true, cancelable: true });
  parent.focus();
  if (frameElement?.dispatchEvent(copy) === false) event.preventDefault();
}
