// The address bar holds the experiment, so it is also how the page comes back after losing Python.

const QUIET_MS = 350; // each change costs a drag a frame, and Safari refuses more than 100 in 30 seconds
const POLL_MS = 1500;
const OWN_SCREEN = /&(theme|present)=[^&]*/g;

export class Address {
  link = "";
  asked = location.search; // as the page was opened
  #timer = 0;
  #lost = false;

  /** @param {boolean} owned false inside a notebook, whose address is not ours */
  constructor(owned) {
    this.owned = owned;
  }

  /** The link to give to others. The theme and present mode stay in the address bar, for a reload. */
  get url() {
    const link = this.link.replace(OWN_SCREEN, "");
    return this.owned ? new URL(link, location.href).href : link;
  }

  /**
   * Of links that come in quick succession, the address bar gets the first and the last.
   * @param {string} link
   */
  show(link) {
    const isNew = link !== this.link;
    this.link = link;
    if (!this.owned || (this.#timer ? !isNew : link === location.search)) return;
    const isWritten = !this.#timer;
    if (isWritten) history.replaceState(null, "", link);
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      this.#timer = 0;
      if (!isWritten) this.show(this.link); // which restoring an upload may have set meanwhile
    }, QUIET_MS);
  }

  copy() {
    return copyText(this.url);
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
    this.reopen(step());
  }

  /** @param {number} step */
  reopen(step) {
    if (this.link) history.replaceState(null, "", step ? `${this.link}&at=${step}` : this.link);
    location.reload();
  }
}

/**
 * Whether it reached the clipboard. Plain http has no Clipboard API, and a frame of another origin is refused it.
 * @param {string} text
 */
export async function copyText(text) {
  if (await navigator.clipboard?.writeText(text).then(() => true, () => false)) return true;
  /** @param {ClipboardEvent} event */
  const write = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation(); // a notebook would copy its cell
  };
  // Safari copies only while something is selected. A text box would take the focus.
  const selected = document.body.appendChild(Object.assign(document.createElement("span"), { textContent: "text" }));
  getSelection()?.selectAllChildren(selected);
  addEventListener("copy", write, { capture: true });
  const copied = document.execCommand("copy");
  removeEventListener("copy", write, { capture: true });
  selected.remove();
  return copied;
}
