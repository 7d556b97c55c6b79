// Runs inside either page before its own scripts, and notes when the landscape's canvas is painted and with what.

const probe = (window.probe = { firstPlot: null, paints: [], released: 0 });
addEventListener("pointerup", (event) => (probe.released = event.timeStamp), true);

function attach() {
  const views = [...(window.Bokeh?.index?.all_views?.() ?? [])];
  const ours = document.querySelector(".lab");
  const model = ours ? ours.lab?.plots.landscape.backdrop?.plot : window.Bokeh?.documents?.[0]?.get_model_by_name("landscape");
  const view = views.find((each) => each.model === model);
  if (!view?.has_finished()) return requestAnimationFrame(attach);

  const note = (start, playhead) => probe.paints.push({ time: performance.now(), start, playhead });
  if (ours) {
    const { lab } = ours;
    ours.addEventListener("drawn", () => note(`${lab.parts.run.x[0]} ${lab.parts.run.y[0]}`, lab.player.position));
  } else {
    const [path, walked] = ["path", "walked"].map((name) => model.document.get_model_by_name(name));
    view.repainted.connect(() => note(`${path.data.x[0]} ${path.data.y[0]}`, walked.data.k.length));
  }
  probe.toScreen = (x, y) => {
    const { left, top } = view.el.getBoundingClientRect();
    return [left + view.frame.x_scale.compute(x), top + view.frame.y_scale.compute(y)];
  };
  probe.firstPlot = performance.now();
  const awaitLine = () => (!ours || ours.lab.channel.model ? (probe.connected = performance.now()) : setTimeout(awaitLine, 5));
  awaitLine();
}
requestAnimationFrame(attach);
