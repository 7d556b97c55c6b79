// The Export menu: asks Python for a file and hands it to the browser.

import { reliefOf } from "descentlab/controls/relief.js";

/** @param {import("descentlab/lab.js").Lab} lab */
export function wireExports(lab) {
  const region = /** @type {HTMLElement} */ (lab.root.querySelector("[data-region=exports]"));
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (region.querySelector(`[name=${name}]`));
  const layout = () => {
    const [spin, tilt] = reliefOf(lab.root)?.angles ?? [];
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
  region.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !region.querySelector("[open]")) return;
    event.preventDefault();
    close();
  });
  lab.root.addEventListener("pointerdown", (event) => event.composedPath().includes(region) || close());

  lab.root.addEventListener("parts", async (event) => {
    const { download, command } = /** @type {CustomEvent<Parts>} */ (event).detail;
    if (command) lab.offerToCopy("Command", command.text, command.advice);
    if (!download) return;
    Reflect.deleteProperty(lab.parts, "download");
    const file = await fileOf(download).catch(() => null);
    if (!file) return lab.notify("This browser could not make the picture. Export HTML, or take a screenshot.", 10);
    saveFile(download.name, file);
    field("rows").checked = false; // each file is a choice of its own
    lab.notify([`Exported ${download.name}.`, ...download.caveats].join(" "), download.caveats.length ? 20 : 3);
  });
}

/** @param {Parts["download"]} download */
async function fileOf({ content, isStill }) {
  if (isStill) return (await import("descentlab/site/still.js")).stillOf(content);
  return new Blob([content], { type: "application/octet-stream" });
}

/**
 * @param {string} name
 * @param {Blob} file
 */
export function saveFile(name, file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
