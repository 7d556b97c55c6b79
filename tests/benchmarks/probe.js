// Runs inside either page before its own scripts, and notes when the landscape's canvas is painted and with what.

const probe = (window.probe = { firstPlot: null, paints: [], released: 0 });
addEventListener("pointerup", (event) => (probe.released = event.timeStamp), true);

function attach() {
  const views = [...(window.Bokeh?.index?.all_views?.() ?? [])];
  const ours = document.querySelector(".lab");
  const model = ours ? ours.lab?.plots.landscape.backdrop?.plot : window.Bokeh?.documents?.[0]?.get_model_by_name("landscape");
  const view = views.find((each) => each.model === model);
  if (!view?.has_finished()) return requestAnimationFrame(attach);

  const note = (start, playhead, isWhole) => probe.paints.push({ time: performance.now(), start, playhead, isWhole });
  if (ours) {
    const { lab } = ours;
    // The run comes in one message with the landscape's paths, and whole runs in one with their verdict.
    ours.addEventListener("drawn", () => note(`${lab.parts.run.x[0]} ${lab.parts.run.y[0]}`, lab.player.position, !lab.parts.growing && !lab.parts.awaitsVerdict));
  } else {
    const [path, walked] = ["path", "walked"].map((name) => model.document.get_model_by_name(name));
    view.repainted.connect(() => note(`${path.data.x[0]} ${path.data.y[0]}`, walked.data.k.length, true));
  }
  probe.within = (across, down) => {
    const { left, top, width, height } = view.el.getBoundingClientRect();
    return [left + across * width, top + down * height];
  };
  probe.firstPlot = performance.now();
  const awaitLine = () => (!ours || ours.lab.channel.model ? (probe.connected = performance.now()) : setTimeout(awaitLine, 5));
  awaitLine();
}
requestAnimationFrame(attach);
