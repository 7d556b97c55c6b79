// Puts new HTML from Python into the page without disturbing focus, a drag or a half-typed value.

/**
 * @param {Element} region
 * @param {string} html
 */
export function fill(region, html) {
  const fresh = document.createElement("template");
  fresh.innerHTML = html.trim();
  patchChildren(region, fresh.content);
}

/**
 * For text that changes with every frame. A new text node would have the browser match each `:has()` rule again, and
 * restyle the whole page.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  const node = element.firstChild;
  if (element.textContent === text) return;
  if (node instanceof Text && text) node.data = text;
  else element.textContent = text;
}

/**
 * Makes each control show Python's value, except one that the visitor is in the middle of changing.
 * @param {Element} root
 * @param {boolean} settled Python has answered everything, so it has heard what was sent
 */
export function showValues(root, settled) {
  for (const control of root.querySelectorAll("[data-setting], [data-slide]")) {
    if (settled) unanswered.delete(control);
    if (!editing.has(control) && !unanswered.has(control)) showDefault(control);
  }
}

/**
 * The value in its HTML, which is Python's.
 * @param {Element} control
 */
export function showDefault(control) {
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = [...control.options].findIndex((option) => option.defaultSelected);
  } else if (control instanceof HTMLInputElement) {
    if (control.type === "checkbox") control.checked = control.defaultChecked;
    else if (control.value !== control.defaultValue) control.value = control.defaultValue;
  }
}

/** @type {WeakSet<EventTarget>} boxes with text that has not been sent, and a slider that is being dragged */
export const editing = new WeakSet();

/** @type {WeakSet<EventTarget>} controls whose value is on its way to Python */
export const unanswered = new WeakSet();

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function patchChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, index) => {
    const present = old.childNodes[index];
    if (!present) old.appendChild(node);
    else if (present.isEqualNode(node)) return;
    else if (present.nodeName !== node.nodeName) present.replaceWith(node);
    else if (present instanceof Element && node instanceof Element) patch(present, node);
    else present.nodeValue = node.nodeValue;
  });
  while (old.childNodes.length > wanted.length) old.lastChild?.remove();
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function patch(old, fresh) {
  if (old.id !== fresh.id) editing.delete(old); // it is another setting's box now
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name); // the visitor opens and closes
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}
