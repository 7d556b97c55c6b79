// The page's end of the worker. It offers the lab what Panel's component does on the served page.

export class Python {
  opened = false; // so the lab begins by saying what it has open
  /** @type {(packed: Packed) => void} */
  #receive = () => {};

  /**
   * @param {import("descentlab/lab.js").Lab} lab
   * @param {Manifest} manifest
   * @param {import("descentlab/site/status.js").Status} status
   */
  constructor(lab, manifest, status) {
    this.worker = new Worker(manifest.worker, { type: "module" });
    this.worker.postMessage({ manifest });
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.worker.terminate();
      status.failed(event.message ? "crash" : "download", event.message ?? `${manifest.worker} is missing`, lab);
    };
    this.worker.onmessage = (/** @type {MessageEvent<WorkerNews>} */ { data: { packed, downloaded, ready, failure, detail } }) => {
      if (packed) this.#receive(packed);
      if (downloaded) status.downloaded(downloaded);
      if (ready) lab.connect(this);
      if (failure) status.failed(failure, detail ?? "", lab);
    };
    status.answered.then(() => this.#fetchTheRest(manifest));
  }

  /**
   * @param {string} _
   * @param {(packed: Packed) => void} receive
   */
  on(_, receive) {
    this.#receive = receive;
  }

  /** @param {string} request */
  send_msg(request) {
    this.worker.postMessage({ request });
  }

  /**
   * Both can fail unnoticed: the worker asks for the archive if it needs it, and many frames get no service worker.
   * @param {Manifest} manifest
   */
  async #fetchTheRest({ archives }) {
    try {
      const late = await (await fetch(archives.late.path)).arrayBuffer();
      if (late.byteLength === archives.late.bytes) this.worker.postMessage({ late }, [late]);
      await navigator.serviceWorker?.register("offline.js");
    } catch (error) {
      console.info("The site is not kept for offline use.", error);
    }
  }
}
