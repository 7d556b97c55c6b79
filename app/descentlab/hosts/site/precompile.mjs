// Runs in_browser/precompile.py under Pyodide, on a folder that stands where the browser will have its library.

import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, root, library] = process.argv.slice(2);
globalThis.require = createRequire(import.meta.url); // or Pyodide asks for a WebSocket package that it does not bring

try {
  const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
  const pyodide = await loadPyodide({
    indexURL: runtime,
    env: { PYTHONPATH: library, PYTHONHASHSEED: "0" },
    fsInit: async (files) => files.mount(files.filesystems.NODEFS, { root }, library),
  });
  pyodide.pyimport("descentlab.hosts.site.in_browser.precompile").precompile(library);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
