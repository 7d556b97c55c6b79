// Sends the visitor's own table to Python, keeps it for after a reload, and shows the coefficients at the playhead.

import { numeral } from "descentlab/numerals.js";
import { TableStore } from "descentlab/table-store.js";

/** @typedef {import("descentlab/lab.js").Lab} Lab */

const PIECE_BYTES = 250_000;

/** @param {Lab} lab */
export function wireData(lab) {
  const { root } = lab;
  const store = lab.address.owned ? new TableStore(lab.address.asked) : null;
  const picker = Object.assign(document.createElement("input"), { type: "file", accept: ".csv,.tsv,.txt,.dat,text/*" });
  let queue = Promise.resolve();
  /** One at a time, so that a slow table cannot overtake the choice that followed it. */
  const inTurn = (/** @type {() => Promise<unknown>} */ job) =>
    (queue = queue.then(job).then(
      () => {},
      () => lab.notify("That file could not be opened. Choose a CSV file.", 8),
    ));

  /** @param {File} file */
  function bring(file) {
    const { bytes, refusal } = lab.parts.uploadLimit;
    if (file.size > bytes) return lab.notify(refusal, 10);
    inTurn(async () => {
      const table = { title: file.name, content: await file.arrayBuffer(), ticket: Date.now() + Math.random() };
      store?.offer(table);
      await upload(lab, table);
    });
  }

  /** @param {string} text */
  const bringText = (text) => bring(new File([`\ufeff${text}`], "Pasted table")); // the mark says it is UTF-8

  picker.onchange = () => {
    if (picker.files?.[0]) bring(picker.files[0]);
    picker.value = "";
  };
  root.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (target.closest("[data-upload]")) picker.click();
    const dialog = /** @type {HTMLDialogElement} */ (root.querySelector("dialog.paste"));
    if (target.closest("[data-paste]")) dialog.showModal();
    if (!target.closest("[data-use-pasted]")) return;
    const box = /** @type {HTMLTextAreaElement} */ (dialog.querySelector("textarea"));
    bringText(box.value);
  });
  root.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLSelectElement)) return;
    if (target.matches("[data-set]")) {
      const action = target.value ? { do: "change", values: { data: target.value }, cue: 0 } : { do: "fit_own" };
      inTurn(() => answered(lab, action));
    } else if (target.matches("[data-column]")) {
      const [predicted, feature] = menus(root, "[data-column]").map((menu) => menu.value);
      inTurn(() => answered(lab, { do: "pick_columns", feature, target: predicted, cue: 0 }));
    }
  });
  wireDrop(root, bring);

  root.addEventListener("parts", () => {
    if (!root.classList.contains("restoring")) store?.follow(lab.parts);
    if (!isIdle(lab)) return;
    for (const menu of menus(root, "[data-set], [data-column]")) {
      menu.selectedIndex = [...menu.options].findIndex((option) => option.defaultSelected);
    }
  });
  root.addEventListener("drawn", () => showCoefficients(lab));

  if (!store?.expectsTable) return;
  root.classList.add("restoring"); // meanwhile, Python's complaint that the link lacks its table is not shown
  inTurn(async () => {
    const table = await store.fetch();
    if (table) await upload(lab, table, lab.address.asked);
    root.classList.remove("restoring");
    store.follow(lab.parts);
  });
}

/**
 * @param {HTMLElement} root
 * @param {string} selector
 */
function menus(root, selector) {
  return /** @type {HTMLSelectElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * @param {HTMLElement} root
 * @param {(file: File) => void} bring
 */
function wireDrop(root, bring) {
  root.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    root.classList.add("dropping");
  });
  root.addEventListener("dragleave", () => root.classList.remove("dropping"));
  root.addEventListener("drop", (event) => {
    root.classList.remove("dropping");
    const file = event.dataTransfer?.files[0];
    if (!file || event.defaultPrevented) return;
    event.preventDefault();
    bring(file);
  });
}

/**
 * @param {Lab} lab
 * @param {import("descentlab/table-store.js").StoredTable} table
 * @param {string} [link] the address to open again with it
 */
async function upload(lab, { title, content, ticket }, link) {
  const size = content.byteLength;
  for (let offset = 0; offset < size; offset += PIECE_BYTES) {
    if (size > PIECE_BYTES) lab.notify(`Sending your table: ${Math.round((100 * offset) / size)}%`, 1);
    const piece = await base64(new Blob([content.slice(offset, offset + PIECE_BYTES)]));
    await answered(lab, { do: "upload_piece", offset, piece });
  }
  await answered(lab, { do: "upload", title, size, ticket, link });
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function base64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.readAsDataURL(blob);
  });
}

/** @param {Lab} lab */
function isIdle(lab) {
  return lab.channel.settled && !lab.parts.waiting;
}

/**
 * Sends an action, and waits until Python and its workers are done with it.
 * @param {Lab} lab
 * @param {Action} action
 * @returns {Promise<void>}
 */
function answered(lab, action) {
  lab.send(action);
  return new Promise((resolve) => {
    lab.root.addEventListener("parts", function check() {
      if (!isIdle(lab)) return;
      lab.root.removeEventListener("parts", check);
      resolve();
    });
  });
}

/** @param {Lab} lab */
function showCoefficients({ root, parts, player }) {
  const run = parts.runInDataUnits ?? parts.run;
  if (!run || !parts["html:data"]) return;
  for (const cell of root.querySelectorAll("[data-coefficient]")) {
    const values = run[cell.getAttribute("data-coefficient") ?? ""];
    const text = numeral(values[Math.min(player.step, values.length - 1)], 4);
    if (cell.textContent !== text) cell.textContent = text;
  }
}
