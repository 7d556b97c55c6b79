// The address bar holds the experiment, so it is also how the page comes back after losing its server.

const WRITE_EVERY_MS = 350; // Safari refuses more than 100 changes in 30 seconds
const POLL_MS = 1500;

export class Address {
  link = "";
  asked = location.search; // as the page was opened
  #timer = 0;
  #lost = false;

  /** @param {boolean} owned false inside a notebook, whose address is not ours */
  constructor(owned) {
    this.owned = owned;
  }

  get url() {
    return this.owned ? new URL(this.link, location.href).href : this.link;
  }

  /** @param {string} link */
  show(link) {
    this.link = link;
    if (!this.owned || this.#timer || link === location.search) return;
    history.replaceState(null, "", link);
    this.#timer = window.setTimeout(() => {
      this.#timer = 0;
      if (this.link !== link) this.show(this.link);
    }, WRITE_EVERY_MS);
  }

  /** Whether the link reached the clipboard. A page shared over plain http has no Clipboard API. */
  async copy() {
    if (navigator.clipboard) return navigator.clipboard.writeText(this.url).then(() => true, () => false);
    const box = document.body.appendChild(Object.assign(document.createElement("textarea"), { value: this.url }));
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    return copied;
  }

  /** Asks for a static file, since asking for the page itself would start a session each time. */
  serverAnswers() {
    const { src } = /** @type {HTMLScriptElement} */ (document.querySelector("script[src*='bokeh']"));
    return fetch(src, { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(5000) }).then(({ ok }) => ok, () => false);
  }

  /**
   * Waits for the server, then opens the same experiment at the same step.
   * @param {() => number} step
   */
  async comeBack(step) {
    if (this.#lost || !this.owned) return;
    this.#lost = true;
    // The random wait keeps a whole class from returning in the same instant.
    do await new Promise((wake) => setTimeout(wake, POLL_MS * (0.5 + Math.random())));
    while (!(await this.serverAnswers()));
    history.replaceState(null, "", step() ? `${this.link}&at=${step()}` : this.link);
    location.reload();
  }
}
