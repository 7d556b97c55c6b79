/** @param {import("descentlab/lab.js").Lab} lab */
export function wireExports(lab) {}
