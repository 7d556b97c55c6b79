import { unpack } from "descentlab/hosts/unpack.js";

const SILENCE_MS = 15_000;

/** The connection to Python. One request is in flight at a time, and of the moves made meanwhile only the latest is sent. */
export class Channel {
  /** @type {{key: string | undefined, action: Action}[]} */
  #waiting = [];
  #sent = 0;
  #answered = 0;
  #watchdog = 0;

  /** @param {{show(parts: Parts): void, playhead(): number, silent(): void}} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * Actions wait until this is called.
   * @param {any} model Panel's component, or the site's worker
   * @param {Action} [first] goes ahead of them
   */
  connect(model, first) {
    this.model = model;
    model.on("msg:custom", (/** @type {Packed} */ packed) => this.#receive(unpack(packed)));
    model.document?.on_event("connection_lost", this.page.silent);
    if (first) this.#waiting.unshift({ key: undefined, action: first });
    this.#flush();
    // A connection that died while the laptop slept says nothing until it is used.
    const check = () => document.hidden || this.send({ do: "look" }, "check");
    addEventListener("online", check);
    document.addEventListener("visibilitychange", check);
  }

  /** Whether the connection has ever been open. */
  get connected() {
    return Boolean(this.model);
  }

  /** Whether Python has answered everything. */
  get settled() {
    return this.#answered === this.#sent && !this.#waiting.length;
  }

  /**
   * @param {Action} action
   * @param {string} [key] a waiting action with the same key is replaced
   */
  send(action, key) {
    this.#waiting = this.#waiting.filter((other) => !key || other.key !== key);
    this.#waiting.push({ key, action });
    this.#flush();
  }

  #flush() {
    if (!this.model || !this.#waiting.length) return;
    this.#watchdog ||= window.setTimeout(this.page.silent, SILENCE_MS);
    if (this.#answered < this.#sent) return;
    const actions = this.#waiting.splice(0).map(({ action }) => action);
    const request = /** @satisfies {PageRequest} */ ({ id: ++this.#sent, playhead: this.page.playhead(), actions });
    this.model.send_msg(JSON.stringify(request)); // as text, since Bokeh would take an object with an `id` for a model
  }

  /** @param {Parts} parts */
  #receive(parts) {
    if (parts.answers) {
      this.#answered = parts.answers;
      clearTimeout(this.#watchdog);
      this.#watchdog = 0;
      this.#flush(); // first, so that Python works on the next move while this one is drawn
    }
    this.page.show(parts);
  }
}
