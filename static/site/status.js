// What the site says while Python starts, and when it cannot.

const SENTENCES = {
  download: "Python could not be downloaded. Check the connection and reload. If that does not help, some of the site’s files are missing from its server.",
  browser: TOO_OLD,
  crash: "Python stopped while opening this address, perhaps for lack of memory. Close other tabs and reload, or ask for fewer steps.",
};

export class Status {
  #box = /** @type {HTMLElement} */ (document.querySelector(".starting"));
  #share = 0;
  #hasChanges = false;
  #hasAnswered = false;
  #onAnswered = () => {};
  /** @type {Promise<void>} once the address has been worked out to the end */
  answered = new Promise((resolve) => (this.#onAnswered = resolve));

  /**
   * @param {HTMLElement} root
   * @param {boolean} hasPicture
   */
  constructor(root, hasPicture) {
    this.root = root;
    root.classList.toggle("unopened", !hasPicture);
    if (/[?&]theme=dark\b/.test(location.search)) root.dataset.theme = "dark";
  }

  get hasFailed() {
    return this.#box.matches(".failed");
  }

  /** @param {import("descentlab/lab.js").Lab} lab */
  follow(lab) {
    const waiting = new AbortController();
    const { signal } = waiting;
    this.root.addEventListener("sent", (event) => {
      this.#hasChanges ||= /** @type {CustomEvent<Action>} */ (event).detail.do !== "look";
      this.root.classList.toggle("outdated", this.#hasChanges);
      this.#show();
    }, { signal });
    this.root.addEventListener("parts", (event) => {
      const { detail } = /** @type {CustomEvent<Parts>} */ (event);
      if (detail.run || detail.progress === null) this.root.classList.remove("unopened", "outdated");
      this.#box.hidden = !this.root.matches(".unopened, .outdated");
      if (detail.progress !== null || !lab.channel.settled) return;
      this.#hasAnswered = true;
      this.#onAnswered();
      waiting.abort();
    }, { signal });
  }

  /** @param {number} share */
  downloaded(share) {
    this.#share = share;
    this.#show();
  }

  /**
   * @param {Failure} failure
   * @param {string} detail
   * @param {import("descentlab/lab.js").Lab} [lab]
   */
  failed(failure, detail, lab) {
    console.warn(detail);
    // An address that crashes as it opens would do so for ever.
    if (lab && failure === "crash" && this.#hasAnswered) return lab.address.reopen(lab.player.step);
    const box = cannotStart(SENTENCES[failure]);
    if (failure !== "browser") box.append(button("Reload", () => location.reload()));
    if (failure === "crash") box.append(button("Start afresh", () => (location.search = "")));
  }

  /** @param {import("descentlab/lab.js").Lab} lab */
  silent(lab) {
    if (this.hasFailed) return;
    const box = cannotStart("Python is still busy with the last change. Wait for it, or restart it from this address.");
    box.append(button("Restart", () => lab.address.reopen(lab.player.step)));
    this.root.addEventListener("parts", () => Object.assign(box, { hidden: true, className: "starting" }), { once: true });
  }

  #show() {
    const [words, bar] = /** @type {[HTMLElement, HTMLProgressElement | undefined]} */ (/** @type {unknown} */ (this.#box.children));
    if (this.hasFailed || !bar) return;
    const isDownloading = this.#share < 1;
    if (isDownloading) bar.value = this.#share;
    else bar.removeAttribute("value");
    const kept = this.#hasChanges ? " Your change is kept, and is drawn next." : "";
    const text = `${isDownloading ? "Loading" : "Starting"} Python in your browser…${kept}`;
    if (words.textContent !== text) words.textContent = text;
  }
}

/**
 * @param {string} textContent
 * @param {() => void} onclick
 */
const button = (textContent, onclick) => Object.assign(document.createElement("button"), { textContent, onclick });
