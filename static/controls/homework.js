// Keeps a student's answers in the browser's local storage, and hands them over as text or a file.
// Python says what to keep, and judges whatever comes back.

import { copyText } from "descentlab/hosts/address.js";
import { saveFile } from "descentlab/controls/exports.js";

/** @param {import("descentlab/lab.js").Lab} lab */
export function wireHomework(lab) {
  const { root } = lab;
  // Two courses on one site have the same storage.
  const site = `descent-lab-answers ${location.pathname.replace(/\/(index\.html)?$/, "")} `;
  let [asked, forgotten] = ["", 0];
  /** @type {Map<string, string>} what this tab last stored, so that it leaves another tab's newer work alone */
  const written = new Map();

  /** @param {(storage: Storage) => void} use Storage may be full, or forbidden as it is inside another site's frame. */
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {
      root.classList.add("keeps-nothing");
    }
  }
  /** @type {(storage: Storage, beginning: string) => string[]} */
  const namesIn = (storage, beginning) => Object.keys(storage).filter((name) => name.startsWith(site + beginning));

  function restore() {
    const { homework } = lab.parts;
    if (!homework) return;
    const { owner, lesson } = homework;
    /** @type {Record<string, string>} */
    const saved = {};
    withStorage((storage) => {
      for (const name of namesIn(storage, `${owner}${lesson}/`)) {
        written.set(name, (saved[name.slice((site + owner).length)] = storage.getItem(name) ?? ""));
      }
    });
    lab.send({ do: "restore_answers", owner, lesson, saved });
  }

  function text() {
    const { heading = "", links = [] } = lab.parts.homework ?? {};
    return [heading, ...links.map((link) => (lab.address.owned ? new URL(link, location.href).href : link))].join("\n\n") + "\n";
  }

  root.addEventListener("parts", (event) => {
    const { homework, forgottenAnswers } = /** @type {CustomEvent<Parts>} */ (event).detail;
    for (const beginning of forgottenAnswers?.slice(forgotten) ?? []) {
      withStorage((storage) => namesIn(storage, beginning).forEach((name) => storage.removeItem(name)));
      written.clear();
      [asked, forgotten] = ["", forgotten + 1];
    }
    const box = root.querySelector(".hand-in textarea");
    if (box instanceof HTMLTextAreaElement && box.value !== text()) box.value = text();
    if (homework === null) asked = "";
    const { owner, lesson, saved } = lab.parts.homework ?? {};
    if (!owner) return;
    if (asked !== owner + lesson) {
      asked = owner + lesson;
      if (!saved) restore();
    }
    for (const [entry, answers] of Object.entries(homework?.saved ?? {})) {
      const name = site + owner + entry;
      if (written.get(name) !== answers) withStorage((storage) => storage.setItem(name, answers));
      written.set(name, answers);
    }
  });
  addEventListener("storage", ({ key, newValue }) => newValue && key?.startsWith(site + asked) && restore());

  root.addEventListener("click", async ({ target }) => {
    const button = /** @type {Element} */ (target).closest("[data-hand-in]");
    const { homework } = lab.parts;
    if (!(button && homework)) return;
    let said = `Saved ${homework.fileName}.`;
    if (button.matches("[data-hand-in=save]")) saveFile(homework.fileName, new Blob([text()], { type: "text/plain" }));
    else if (await copyText(text())) said = "Copied.";
    else {
      said = "The browser keeps the clipboard closed, so copy the text from the box.";
      /** @type {HTMLTextAreaElement} */ (root.querySelector(".hand-in textarea")).select();
    }
    /** @type {Element} */ (root.querySelector("[data-hand-in-said]")).textContent = said;
  });
}
