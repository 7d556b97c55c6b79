// Starts Pyodide from the site's archives, then carries messages between the page and hosts/site/in_browser/worker.py.

const download = fetch.bind(self);
const tell = /** @type {(news: WorkerNews, transfer?: Transferable[]) => void} */ (/** @type {unknown} */ (postMessage));
/** @type {(request: string) => void} */
let answer;
/** @type {ArrayBuffer | undefined} */
let late;

onmessage = (/** @type {MessageEvent<{manifest?: Manifest, request?: string, late?: ArrayBuffer}>} */ { data }) => {
  if (data.manifest) start(data.manifest).catch((error) => fail("crash", error));
  if (data.request) answer(data.request);
  late ??= data.late;
};

/**
 * @param {Failure} failure
 * @param {unknown} error
 */
function fail(failure, error) {
  tell({ failure, detail: String(error) });
  close();
  return new Promise(() => {});
}

/** @param {Manifest} manifest */
async function start({ archives, environment, packages, pyodide: info }) {
  const wanted = [archives.runtime, archives.libraries, archives.lab];
  const total = wanted.reduce((sum, { bytes }) => sum + bytes, 0);
  let arrived = 0;
  const count = (/** @type {number} */ bytes) => tell({ downloaded: (arrived += bytes) / total });
  const [runtime, ...others] = wanted.map(({ path }) => unpacked(path, count).catch((error) => fail("download", error)));

  const pyodide = await startPyodide(await runtime, environment, info);
  pyodide._api.on_fatal = (/** @type {Error} */ error) => fail("crash", error);
  for (const files of others) write(pyodide.FS, await files);
  // By its path, since importing it by name would import the lab first. Collections while importing find nothing.
  pyodide.runPython(`
    import gc, sys
    gc.disable()
    sys.path.append("${packages}/descentlab/hosts/site/in_browser")
    import late_modules
    sys.path.pop()
    late_modules.install
  `)(() => (late ??= downloadNow(archives.late.path)));
  answer = pyodide.pyimport("descentlab.hosts.site.in_browser.worker").start((/** @type {string} */ text, /** @type {any} */ bytes) => {
    const block = bytes.toJs().buffer;
    tell({ packed: { text, block } }, [block]);
  });
  Object.assign(self, { pyodide }); // where tests and the console can reach it
  tell({ ready: true });
}

/**
 * @param {Map<string, Uint8Array<ArrayBuffer>>} files
 * @param {Record<string, string>} env
 * @param {object} info which build of Pyodide it is
 */
async function startPyodide(files, env, info) {
  /** @type {(name: string, type: string) => Blob} */
  const take = (name, type) => {
    const blob = new Blob([files.get(name) ?? ""], { type });
    files.delete(name);
    return blob;
  };
  const scripts = ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(URL.createObjectURL(take(name, "text/javascript"))));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(scripts).catch((error) => fail("browser", error));

  // Pyodide fetches its own parts, so it is handed them. After this, Python has no way to the network.
  self.fetch = async (url) => new Response(take(String(url).split("/").at(-1) ?? "", "application/wasm"));
  // It would only log that the browser cannot run it, and wait for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...given) => instantiateStreaming(...given).catch((error) => fail("browser", error));
  return loadPyodide({
    indexURL: "./",
    createPyodideModule,
    lockFileContents: { info, packages: {} },
    env,
    fsInit: async (/** @type {any} */ fileSystem) => write(fileSystem, files),
  });
}

/**
 * An archive's files: see hosts/site/archives.py. Gzip's checksum refuses one that is cut short or is not ours.
 * @param {string} path
 * @param {(bytes: number) => void} count
 */
async function unpacked(path, count) {
  const { ok, status, body } = await download(`../${path}`);
  if (!ok || !body) throw new Error(`${path} gave status ${status}`);
  const counted = new TransformStream({
    transform(chunk, next) {
      count(chunk.length);
      next.enqueue(chunk);
    },
  });
  const bytes = new Uint8Array(await new Response(body.pipeThrough(counted).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  let end = bytes.indexOf(10) + 1;
  const sizes = Object.entries(/** @type {Record<string, number>} */ (JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)))));
  return new Map(sizes.map(([name, size]) => [name, bytes.slice(end, (end += size))]));
}

/**
 * @param {any} fileSystem
 * @param {Map<string, Uint8Array>} files
 */
function write(fileSystem, files) {
  const folderOf = (/** @type {string} */ name) => `/${name.slice(0, name.lastIndexOf("/") + 1)}`;
  for (const folder of new Set([...files.keys()].map(folderOf))) fileSystem.mkdirTree(folder);
  for (const [name, content] of files) fileSystem.writeFile(`/${name}`, content, { canOwn: true });
}

/**
 * For a module that is imported before the page has brought its archive. An import cannot wait any other way.
 * @param {string} path
 * @returns {ArrayBuffer | undefined}
 */
function downloadNow(path) {
  const request = new XMLHttpRequest();
  request.open("GET", `../${path}`, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    // no network, which the status shows too
  }
  return request.status === 200 ? request.response : undefined;
}
