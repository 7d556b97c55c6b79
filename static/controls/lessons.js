// While a lesson's question covers the runs there is nothing to play, so asking to play or step reveals them.

const PLAYS = "[data-player=toggle], [data-command=toggle]";
const STEPS = "[data-player=forward], [data-command=forward]";

/** @param {import("descentlab/lab.js").Lab} lab */
export function wireLessons({ root, send }) {
  /** @param {Event} event */
  const revealInstead = (event) => {
    const control = /** @type {Element} */ (event.target).closest(`${PLAYS}, ${STEPS}`);
    if (!control || !root.querySelector(".lesson.covering")) return;
    event.stopPropagation();
    send({ do: "reveal", at: control.matches(STEPS) ? 1 : null });
  };
  root.addEventListener("click", revealInstead, { capture: true });
}
