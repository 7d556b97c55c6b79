// The service worker, which lets the site open with no network. The build adds a call of this function.

const PATIENCE_MS = 3000;

/**
 * @param {string} page a copy of this build's page
 * @param {Record<string, string>} hashes of this build's files, by path
 */
function keepForOffline(page, hashes) {
  const worker = /** @type {any} */ (self);
  const { scope } = worker.registration;
  const ours = `descent-lab ${scope} `; // other sites may share the origin
  const name = ours + page;
  const kept = (/** @type {string} */ path) => caches.match(path, { cacheName: name });

  // A build is kept whole or not at all, so offline the page and its files always belong together.
  worker.addEventListener("install", (/** @type {any} */ event) => {
    const requests = Object.entries(hashes).map(([path, integrity]) => new Request(path, { integrity }));
    event.waitUntil(caches.open(name).then((cache) => cache.addAll(requests)).then(() => worker.skipWaiting()));
  });

  worker.addEventListener("activate", (/** @type {any} */ event) => {
    const isOlder = (/** @type {string} */ other) => other.startsWith(ours) && other !== name;
    event.waitUntil(caches.keys().then((names) => Promise.all(names.filter(isOlder).map((older) => caches.delete(older)))));
  });

  worker.addEventListener("fetch", (/** @type {any} */ event) => {
    const { request } = event;
    const path = request.url.startsWith(scope) ? request.url.slice(scope.length).split(/[?#]/)[0] : null;
    if (path in hashes) event.respondWith(kept(path).then((response) => response ?? fetch(request)));
    else if (request.mode === "navigate" && (path === "" || path === "index.html")) event.respondWith(newestPage(request));
  });

  /**
   * The server's if it answers in time, so that a rebuilt site shows at once.
   * @param {Request} request
   */
  async function newestPage(request) {
    const asked = fetch(request, { cache: "no-cache" });
    const answer = await Promise.race([asked.catch(() => null), new Promise((wake) => setTimeout(wake, PATIENCE_MS))]);
    if (answer && answer.status < 500) return answer;
    const copy = await kept(page);
    return copy ? new Response(copy.body, { headers: { "content-type": "text/html" } }) : asked;
  }
}

Object.assign(self, { keepForOffline });
