// What the served page says and does when Python does not answer.

const LOST = "The connection to the server is lost. What is here still plays, and the page will come back by itself.";
const REFUSED = `The server is running, but this page could not connect to it, so changes have no effect. Reload the page. \
If that does not help, whoever runs the server should add “--origin ${location.origin}” to its command \
(for panel serve, “--allow-websocket-origin ${location.host}”) and let any proxy pass WebSockets.`;

/** @param {import("descentlab/lab.js").Lab} lab */
export async function reportSilence(lab) {
  const { address, channel, root } = lab;
  if (channel.connected || !(await address.serverAnswers())) {
    lab.notify(LOST, 0);
    return address.comeBack(() => lab.player.step);
  }
  // The page cannot mend this by reloading itself. It may yet get an answer, from a slow network.
  lab.notify(REFUSED, 0);
  root.addEventListener("parts", () => lab.notify("Connected.", 2), { once: true });
  lab.send({ do: "look" }, "check");
}
