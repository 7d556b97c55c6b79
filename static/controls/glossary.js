// Explains the terms of session/parts/glossary.py wherever they are shown: under the pointer, at a tap, or in what has
// the keyboard's focus. The page's HTML is only read, so no template knows of it and no text can turn into markup.

/** @typedef {{name: string, meaning: string, range?: Range}} Term */

const REST_MS = 300;
const [MOUSE, FINGER] = [2, 12]; // how many pixels each may miss by
const MOST_AT_ONCE = 8;
// Here the letters are the user's own, or keys.
const NOT_OURS = `.explanation, .announcer, .problem, .keys, .reading, .coefficients, .results tbody th, .whose,
  [data-region=surface] .equation, option, textarea`;
const ACTS = "button, summary, a, input, select, [data-action], .pickable";

/** @param {import("descentlab/lab.js").Lab} lab */
export function wireGlossary({ root, plots, parts }) {
  const tip = /** @type {HTMLElement} */ (root.querySelector(".explanation"));
  /** @type {[string, string, string][]} */
  const glossary = JSON.parse(tip.dataset.glossary ?? "[]");
  const anyTerm = new RegExp(glossary.map(([, , pattern]) => `(${pattern})`).join("|"), "g");
  let [hoverTimer, markTimer, isTabbing] = [0, 0, false];
  /** @type {Range[]} */
  let marked = [];
  /** @type {Element | undefined} */
  let described;

  /** @param {string} text */
  function* termsInText(text) {
    const letters = String(parts.looks?.letters).split(" ");
    for (const match of text.matchAll(anyTerm)) {
      const [name, meaning] = glossary[match.slice(1).findIndex(Boolean)];
      if (!letters.includes(match[0])) yield { name, meaning, from: match.index, to: match.index + match[0].length };
    }
  }

  /**
   * The terms that are on screen within an element. A symbol with its index, such as f*, is read as one.
   * @param {Node} node
   * @returns {Generator<Term & {range: Range}>}
   */
  function* termsIn(node) {
    const isSymbol = /^m(sub|sup|subsup)$/.test(node.nodeName);
    if (node instanceof Text || isSymbol) {
      for (const { from, to, ...term } of termsInText(node.textContent ?? "")) {
        const range = new Range();
        range.selectNodeContents(node);
        if (!isSymbol) (range.setStart(node, from), range.setEnd(node, to));
        else if (from || to < 2) break;
        yield { ...term, range };
        if (isSymbol) return;
      }
    }
    if (!(node instanceof Element) || node.matches(NOT_OURS) || !isShown(node)) return;
    for (const child of node.matches("details:not([open])") ? node.querySelectorAll(":scope > summary") : node.childNodes) yield* termsIn(child);
  }

  /**
   * A chart's words are painted, so they are read from the chart.
   * @param {Chart} chart
   * @param {boolean} withAxes
   */
  function termsInChart({ x, y, shapes }, withAxes) {
    const labels = shapes.flatMap((shape) => shape.labels).filter(({ color }) => withAxes || !color.startsWith("run"));
    return [...termsInText([...(withAxes ? [y.label, x.label] : []), ...labels.map(({ text }) => text)].join(", "))];
  }

  /**
   * @param {Term[]} terms
   * @param {DOMRect} beside
   */
  function explain(terms, beside) {
    hide();
    if (!terms.length) return;
    tip.replaceChildren(...entries(terms).slice(0, MOST_AT_ONCE));
    tip.hidden = false;
    tip.style.translate = "";
    const own = tip.getBoundingClientRect(); // a notebook may have moved the origin
    const left = Math.max(6, Math.min(beside.left, document.documentElement.clientWidth - own.width - 6));
    const top = beside.bottom + own.height + 12 < innerHeight ? beside.bottom + 6 : Math.max(6, beside.top - own.height - 6);
    tip.style.translate = `${Math.round(left - own.left)}px ${Math.round(top - own.top)}px`;
  }

  function hide() {
    clearTimeout(hoverTimer);
    if (!tip.hidden) tip.hidden = true;
    described?.removeAttribute("aria-describedby");
    described = undefined;
  }

  /**
   * @param {Element} target
   * @param {MouseEvent} event
   * @param {number} slack MOUSE or FINGER
   */
  function explainAt(target, event, slack) {
    const plot = Object.values(plots).find(({ host }) => host.matches(".chart") && host.contains(target));
    if (plot?.chart) {
      const isOnAxes = !plot.frame.holds(plot.pixelOf(event));
      const isPointedAt = plot.chart.pickable || parts.looks?.present;
      if (isOnAxes || !isPointedAt) explain(termsInChart(plot.chart, isOnAxes), plot.host.getBoundingClientRect());
      return;
    }
    if (target.closest(NOT_OURS) || target.closest("[title]:not([title=''])")?.matches("button")) return; // which says it itself
    const { clientX: x, clientY: y } = event;
    const near = [...termsIn(target.closest("math") ?? target)].flatMap((term) =>
      [...term.range.getClientRects()].map((box) => ({ term, box, away: Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom) })),
    );
    const [nearest] = near.sort((one, other) => one.away - other.away);
    if (nearest?.away <= slack) explain([nearest.term], nearest.box);
    else if (slack === FINGER) explain(titleOf(target), target.getBoundingClientRect());
    if (tip.hidden || target.hasAttribute("title")) return;
    target.setAttribute("title", ""); // or the browser would lay its row's title over this
    target.addEventListener("pointerleave", () => target.getAttribute("title") || target.removeAttribute("title"), { once: true });
  }

  root.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") return;
    const target = /** @type {Element} */ (event.target);
    hide();
    if (!event.buttons) hoverTimer = window.setTimeout(() => explainAt(target, event, MOUSE), REST_MS);
  });
  root.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hide());
  root.addEventListener("pointerdown", () => ((isTabbing = false), hide()));
  root.addEventListener("pointerup", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.pointerType !== "touch" || target.closest(ACTS)) return;
    explainAt(target, event, FINGER);
    // Tapping a label to ask what it means must not bring up the keyboard.
    if (!tip.hidden) target.closest("label")?.addEventListener("click", (click) => click.preventDefault(), { once: true });
  });

  root.ownerDocument.addEventListener("keydown", (event) => {
    isTabbing = event.key === "Tab";
    if (event.key === "Escape" && !tip.hidden) event.stopPropagation(); // it closes this, and nothing more
    hide();
  }, { capture: true });
  root.addEventListener("focusin", (event) => {
    const focused = /** @type {HTMLInputElement} */ (event.target);
    if (!isTabbing || focused.closest(NOT_OURS)) return;
    /** @type {Term[]} */
    const terms = [focused, ...(focused.labels ?? [])].flatMap((each) => [...termsIn(each)]);
    if (!terms.length) terms.push(...titleOf(focused));
    explain(terms, (focused.closest(".slider") ?? focused).getBoundingClientRect());
    if (terms.length && !focused.hasAttribute("aria-describedby")) (described = focused).setAttribute("aria-describedby", tip.id);
  });
  root.addEventListener("focusout", () => described && hide());
  root.ownerDocument.addEventListener("wheel", hide, { passive: true });
  root.addEventListener("pointercancel", hide); // a finger has begun to scroll

  // What Tab does not stop at is in the help.
  root.addEventListener("click", (event) => {
    if (!(/** @type {Element} */ (event.target).closest("[data-command=help]"))) return;
    const charts = Object.values(plots).flatMap(({ chart }) => (chart ? termsInChart(chart, true) : []));
    root.querySelector(".terms")?.replaceChildren(...entries([...termsIn(root), ...charts]));
  });

  // A dotted line shows what can be asked about, once in each region. It waits until a drag rests.
  if (!globalThis.CSS?.highlights) return;
  const highlight = CSS.highlights.get("term") ?? new Highlight(); // shared by all the labs in a notebook
  CSS.highlights.set("term", highlight);
  function mark() {
    for (const range of marked) highlight.delete(range);
    const regions = parts.looks?.present ? [] : root.querySelectorAll("main [data-region], .readout"); // a slide stays clean
    marked = [...regions].flatMap((region) => {
      const inProse = [...termsIn(region)].filter(({ range }) => range.startContainer.parentElement?.closest(`${ACTS}, math`) === null);
      return distinct(inProse).map(({ range }) => range);
    });
    for (const range of marked) highlight.add(range);
  }
  for (const type of ["parts", "toggle"]) {
    root.addEventListener(type, () => (clearTimeout(markTimer), (markTimer = window.setTimeout(mark, REST_MS))), { capture: true });
  }
}

/**
 * What a control says of itself, which a browser shows only to a mouse.
 * @param {Element} element
 * @returns {Term[]}
 */
function titleOf(element) {
  const meaning = element.closest("[title]:not([title=''])")?.getAttribute("title");
  return meaning ? [{ name: "", meaning }] : [];
}

/** @param {Element} element */
const isShown = (element) => getComputedStyle(element).display !== "none";

/**
 * @template {Term} T
 * @param {T[]} terms
 */
const distinct = (terms) => terms.filter((term, index) => terms.findIndex(({ name }) => name === term.name) === index);

/** @param {Term[]} terms */
function entries(terms) {
  return distinct(terms).map(({ name, meaning }) => {
    const entry = document.createElement("p");
    entry.append(Object.assign(document.createElement("b"), { textContent: name }), ` ${meaning}`);
    return entry;
  });
}
