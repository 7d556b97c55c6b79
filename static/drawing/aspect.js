// Python says at which step a run leaves the landscape, and for that it needs the picture's exact shape.

/**
 * Nothing is sent while every run stays inside the window, or once Python knows.
 * @param {import("descentlab/lab.js").Lab} lab
 */
export function reportAspect(lab) {
  let reported = "";
  lab.root.addEventListener("drawn", () => {
    const { chart, size } = lab.plots.landscape;
    const aspect = size[0] / size[1];
    if (!chart?.aspect || !aspect || Math.abs(aspect / chart.aspect - 1) < 0.002) return;
    const mismatch = `${chart.aspect} ${aspect}`; // each is reported once, since Python limits extreme shapes
    if (mismatch !== reported) lab.send({ do: "look", aspect }, "aspect");
    reported = mismatch;
  });
}
