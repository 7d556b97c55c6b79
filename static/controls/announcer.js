// Tells a screen reader the verdict, or the readout, once it holds still. A drag changes both dozens of times a second.

const QUIET_MS = 600;

/** @param {import("descentlab/lab.js").Lab} lab */
export function wireAnnouncer({ root, player }) {
  const [announcer, ...sources] = /** @type {HTMLElement[]} */ (
    [".announcer", ".verdict", ".readout"].map((selector) => root.querySelector(selector))
  );
  /** @type {string[] | null} */
  let said = null;
  let [timer, held] = [0, false];

  const speak = () => {
    if (held || root.getAttribute("aria-busy") === "true") return;
    const now = sources.map((source) => (source.getClientRects().length ? source.innerText.replace(/\s+/g, " ").trim() : ""));
    const news = said && now.find((text, i) => text && text !== said?.[i]);
    if (news) announcer.textContent = news;
    said = now;
  };
  const wait = () => {
    clearTimeout(timer);
    if (!player.playing) timer = window.setTimeout(speak, said ? QUIET_MS : 0);
  };

  root.addEventListener("drawn", wait);
  root.addEventListener("pointerdown", () => (held = true));
  // A menu that opens under the pointer swallows its release, so a change counts as one too.
  for (const release of ["pointerup", "pointercancel"]) window.addEventListener(release, () => ((held = false), wait()));
  root.addEventListener("change", () => (held = false));
}
