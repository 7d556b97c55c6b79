// What the page says and does when Python does not answer.

/** @param {import("descentlab/lab.js").Lab} lab */
export function reportSilence(lab) {
  lab.notify("The connection to the server is lost. What is here still plays, and the page will come back by itself.", 0);
  lab.address.comeBack(() => lab.player.step);
}
