/** @param {import("descentlab/lab.js").Lab} lab */
export function wireData(lab) {}
