// The Export menu: asks Python for a file and hands it to the browser, or sends an exported one back.

import { reportAspect } from "descentlab/aspect.js";

const LONGEST_SAVED = 12_000_000; // characters; more than the largest table, and less than a websocket message may hold

/** @param {import("descentlab/lab.js").Lab} lab */
export function wireExports(lab) {
  reportAspect(lab);
  const region = /** @type {HTMLElement} */ (lab.root.querySelector("[data-region=exports]"));
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (region.querySelector(`[name=${name}]`));
  const layout = () => {
    const { relief } = /** @type {{relief?: import("descentlab/on-demand/relief.js").Relief}} */ (lab.root.querySelector(".relief"));
    const [spin, tilt] = relief?.angles ?? [];
    return { panels: field("panels").value, caption: field("caption").checked, rows: field("rows").checked, spin, tilt };
  };
  const close = () => {
    if (region.matches(":focus-within")) region.querySelector("summary")?.focus();
    region.querySelector("details")?.removeAttribute("open");
  };

  region.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (!button) return;
    const kind = button.dataset.export;
    if (kind) lab.send({ do: "export", kind, ...layout() });
    else field("saved").click();
    close();
  });
  region.addEventListener("change", async ({ target }) => {
    const chooser = field("saved");
    if (target !== chooser || !chooser.files?.length) return;
    const text = await chooser.files[0].text();
    chooser.value = ""; // so that the same file can be chosen again
    lab.send({ do: "open_saved", text: withoutIterates(text) });
  });
  region.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !region.querySelector("[open]")) return;
    event.preventDefault();
    close();
  });
  lab.root.addEventListener("pointerdown", (event) => event.composedPath().includes(region) || close());

  lab.root.addEventListener("parts", (event) => {
    const { download } = /** @type {CustomEvent<Parts>} */ (event).detail;
    if (!download) return;
    delete lab.parts.download;
    const href = URL.createObjectURL(new Blob([download.content], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: download.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    field("rows").checked = false; // each file is a choice of its own
    lab.notify([`Exported ${download.name}.`, ...download.caveats].join(" "), download.caveats.length ? 20 : 3);
  });
}

/**
 * Python makes the runs again, so their numbers need not travel. It also says what is wrong with any other file.
 * @param {string} text
 */
function withoutIterates(text) {
  try {
    const { format, experiment, own_rules } = JSON.parse(text);
    return JSON.stringify({ format, experiment, own_rules }).slice(0, LONGEST_SAVED);
  } catch {
    return "";
  }
}
