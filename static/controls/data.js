// Sends the visitor's own table or saved experiment to Python, and keeps it for after a reload.

import { Address } from "descentlab/hosts/address.js";
import { showDefault } from "descentlab/controls/regions.js";
import { TableStore } from "descentlab/controls/table-store.js";

/** @typedef {import("descentlab/lab.js").Lab} Lab */

const PIECE_BYTES = 250_000;

/** @param {Lab} lab */
export function wireData(lab) {
  const { root } = lab;
  const noRoom = () => lab.notify("This browser cannot keep your table, so after a reload you will need to upload it again.", 10);
  const store = lab.address.owned ? new TableStore(noRoom) : null;
  const picker = Object.assign(document.createElement("input"), { type: "file", accept: ".csv,.tsv,.txt,.dat,.json,text/*" });
  /** @type {string | undefined} a link that came without its table, until that table is brought */
  let awaited;
  let restoring = Boolean(store?.holdsTable);
  let queue = Promise.resolve();
  /** One at a time, so that a slow table cannot overtake the choice that followed it. */
  const enqueue = (/** @type {() => Promise<unknown>} */ job) =>
    (queue = queue.then(job).then(
      () => {},
      () => lab.notify("That file could not be opened. Choose a CSV file.", 8),
    ));

  /** @param {File} file */
  function bring(file) {
    enqueue(async () => {
      const { bytes, refusal } = lab.parts.uploadLimit;
      const content = /\.json$/i.test(file.name) ? await withoutIterates(file) : file;
      if (content.size > bytes) return lab.notify(refusal, 10);
      const table = { title: file.name, content, ticket: Date.now() + Math.random() };
      await store?.offer(table);
      await upload(lab, table, awaited);
    });
  }

  /** @param {string} which of the visitor's tables in the menu */
  async function fitOwn(which) {
    const table = awaited && which === "own" && !lab.parts.linkCaveat && (await store?.fetch());
    await (table ? upload(lab, table, awaited) : answered(lab, { do: "fit_own", which }));
  }

  const readAgain = (/** @type {Record<string, string>} */ values) => enqueue(() => answered(lab, { do: "read_again", values }));

  /** @param {string} text */
  const bringText = (text) => bring(new File([`\ufeff${text}`], "Pasted table")); // the mark says it is UTF-8

  picker.onchange = () => {
    if (picker.files?.[0]) bring(picker.files[0]);
    picker.value = "";
  };
  root.addEventListener("change", (event) => {
    const chooser = event.target; // that of the Export menu
    if (!(chooser instanceof HTMLInputElement && chooser.name === "saved")) return;
    if (chooser.files?.[0]) bring(chooser.files[0]);
    chooser.value = ""; // so that the same file can be chosen again
  });
  root.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    const answer = target.closest("[data-read-again]")?.getAttribute("data-read-again");
    if (answer) readAgain(JSON.parse(answer));
    if (target.closest("[data-copy-with-rows]")) copyWithRows(lab);
    if (target.closest("[data-show-reading]")) /** @type {HTMLDialogElement} */ (root.querySelector("dialog.reading")).showModal();
    if (target.closest("[data-upload]")) picker.click();
    const dialog = /** @type {HTMLDialogElement} */ (root.querySelector("dialog.paste"));
    if (target.closest("[data-paste]")) dialog.showModal();
    if (!target.closest("[data-use-pasted]")) return;
    const box = /** @type {HTMLTextAreaElement} */ (dialog.querySelector("textarea"));
    bringText(box.value);
  });
  root.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLSelectElement || target instanceof HTMLInputElement)) return;
    const { value, dataset } = target;
    if (dataset.reading) {
      readAgain({ [dataset.reading]: value });
    } else if (target.matches("[data-set]")) {
      const isOwn = target.querySelector("[data-own]:checked");
      enqueue(() => (isOwn ? fitOwn(value) : answered(lab, { do: "change", values: { data: value }, cue: 0 })));
    } else if (target.matches("[data-column]")) {
      const menus = /** @type {HTMLSelectElement[]} */ ([...root.querySelectorAll("[data-column]")]);
      const [predicted, ...features] = menus.map((menu) => menu.value);
      const [feature = "", ...more] = features.filter(Boolean);
      enqueue(() => answered(lab, { do: "pick_columns", feature, target: predicted, more, cue: 0 }));
    }
  });
  wireDrop(root, bring);

  const remember = () => store?.follow(lab.parts.uploadTicket, awaited ? [] : [lab.parts.link, location.search]);
  root.addEventListener("parts", (event) => {
    const { linkOpened, awaitedTable } = /** @type {CustomEvent<Parts>} */ (event).detail;
    if (linkOpened) awaited = undefined;
    if (awaitedTable === "missed" && lab.address.owned) lab.send({ do: "ask_for_table", link: (awaited = lab.address.asked) });
    if (awaited && lab.parts.awaitedTable) keepAddress(lab, awaited);
    // Python's complaint that the link lacks its table is not shown while that may yet be put right.
    root.classList.toggle("restoring", restoring || (lab.address.owned && lab.parts.awaitedTable === "missed"));
    if (!restoring) remember();
    if (isIdle(lab)) showChoices(root);
  });

  if (!store?.holdsTable) return;
  const link = store.wasShownAt(lab.address.asked) ? lab.address.asked : undefined;
  enqueue(async () => {
    try {
      const table = await store.fetch();
      if (table) await upload(lab, table, link, true);
    } finally {
      root.classList.toggle("restoring", (restoring = false));
      remember();
    }
  });
}

/**
 * While a link waits for its table the page shows an example, whose own link must not take that one's place.
 * @param {Lab} lab
 * @param {string} link
 */
function keepAddress(lab, link) {
  lab.parts.link = lab.address.link = link;
  if (location.search !== link) history.replaceState(null, "", link);
}

/** @param {Lab} lab */
async function copyWithRows(lab) {
  const address = Object.assign(new Address(lab.address.owned), { link: lab.parts.linkWithRows });
  if (await address.copy()) lab.notify("Link copied, with the columns that are fitted. Anyone who gets it can read them.", 8);
  else prompt("Copy this link. It holds your rows.", address.url);
}

/**
 * Python makes the runs again, so their numbers need not travel. It also says what is wrong with any other file.
 * @param {File} file
 */
async function withoutIterates(file) {
  const text = await file.text();
  try {
    const { format, experiment, own_rules } = JSON.parse(text);
    return new Blob([JSON.stringify({ format, experiment, own_rules })]);
  } catch {
    return new Blob();
  }
}

/**
 * Makes the controls show Python's values, except a box that is being typed in.
 * @param {HTMLElement} root
 */
function showChoices(root) {
  root.querySelectorAll("[data-set], [data-column], select[data-reading], input[data-reading]:not(:focus)").forEach(showDefault);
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
 * @param {import("descentlab/controls/table-store.js").OwnFile} table
 * @param {string} [link] an address that may be waiting for it
 * @param {boolean} [restored] after a reload, as opposed to chosen just now
 */
async function upload(lab, { title, content, ticket }, link, restored = false) {
  const size = content.size;
  for (let offset = 0; offset < size; offset += PIECE_BYTES) {
    if (size > PIECE_BYTES) lab.notify(`Sending your table: ${Math.round((100 * offset) / size)}%`, 1);
    const piece = await base64(content.slice(offset, offset + PIECE_BYTES));
    await answered(lab, { do: "upload_piece", offset, piece });
  }
  await answered(lab, { do: "upload", title, size, ticket, link, is_restored: restored });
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
