// Every text on the page that is cut off, or printed over another. Text painted on a canvas is not seen.
(lab) => {
  const SLACK = 1.5; // pixels, for rounding
  const presenting = lab.dataset.present === "true";
  const faults = new Set();
  const quoted = (text) => `“${text.trim().replace(/\s+/g, " ").slice(0, 40)}”`;
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });

  /** The boxes that clip an element, innermost first, or null if it is only for screen readers. */
  const known = new Map([[document.body, []]]);
  const clippers = (element) => {
    if (!known.has(element)) {
      const { overflowX, overflowY, clipPath, display } = getComputedStyle(element);
      const outer = clipPath === "none" ? clippers(element.parentElement) : null;
      const clips = overflowX !== "visible" && !["contents", "inline"].includes(display);
      const own = clips ? [{ box: element.getBoundingClientRect(), scrolls: overflowY === "auto" }] : [];
      known.set(element, outer && [...own, ...outer]);
    }
    return known.get(element);
  };
  const screen = { box: new DOMRect(0, 0, innerWidth, innerHeight), scrolls: true };

  const lines = [];
  const walker = document.createTreeWalker(lab, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let node; (node = walker.nextNode()); ) {
    const parent = node.parentElement;
    if (!node.data.trim() || !shown(parent) || !clippers(parent)) continue;
    if (parent.closest(".source:not([open])")) continue; // the first line of a note, which a click unfolds
    const whole = parent.closest("math") ?? node; // a formula's own symbols may interlock
    range.selectNodeContents(node);
    for (const { left, right, y, height } of range.getClientRects()) {
      // A line's box is taller than its letters, and in a mathematical font much taller.
      const half = Math.min(height / 2, 0.35 * parseFloat(getComputedStyle(parent).fontSize));
      const line = { whole, left, right, top: y + height / 2 - half, bottom: y + height / 2 + half };
      let reachable = false;
      for (const { box, scrolls } of [...clippers(parent), screen]) {
        reachable ||= scrolls && !presenting; // a reader scrolls down, but an audience cannot
        const beside = line.left < box.left - SLACK || line.right > box.right + SLACK;
        const beyond = line.top < box.top - SLACK || line.bottom > box.bottom + SLACK;
        if (beside || (beyond && !reachable)) faults.add(`${quoted(whole.textContent)} is cut off`);
        if (box !== screen.box) Object.assign(line, { top: Math.max(line.top, box.top), bottom: Math.min(line.bottom, box.bottom) });
        if (line.bottom <= line.top) break;
      }
      lines.push(line);
    }
  }
  lines.forEach((a, index) => {
    for (const b of lines.slice(0, index)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (a.whole !== b.whole && across > SLACK && down > SLACK) faults.add(`${quoted(a.whole.textContent)} overlaps ${quoted(b.whole.textContent)}`);
    }
  });
  for (const box of lab.querySelectorAll("input.box")) {
    if (shown(box) && box.scrollWidth > box.clientWidth + SLACK) faults.add(`${quoted(box.value)} is cut off`);
  }
  return [...faults];
}
