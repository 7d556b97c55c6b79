// Between the site's page and its worker: see hosts/site/page.py and hosts/site/index.html.

interface Manifest {
  archives: Record<"runtime" | "libraries" | "lab" | "late", { path: string; bytes: number }>;
  worker: string;
  environment: Record<string, string>;
  packages: string;
  pyodide: Record<string, string>;
}

type Failure = "download" | "browser" | "crash";
type WorkerNews = { downloaded?: number; ready?: true; packed?: Packed; failure?: Failure; detail?: string };

declare function cannotStart(sentence: string): HTMLElement;
declare const TOO_OLD: string;
