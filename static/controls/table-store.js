// The server forgets an upload with its connection, so the tab keeps it, in its session storage. That outlasts a
// reload, is copied with the tab, is seen by no other tab, and works over plain http. It holds about five million
// characters, so the file is compressed and packed 15 bits to a character.
//
// Every link to a user's table says `data=upload`, so a note says which address the table was last shown at.

/** @typedef {{title: string, content: Blob, ticket: number}} OwnFile the ticket tells one upload from another */

const FILE = "descent-lab-file";
const NOTE = "descent-lab-note";
// "Reopen closed tab" brings session storage back, perhaps for the next person at the computer. A reload begins
// before the old page is left, so a page that begins long after is no reload.
const LONGEST_AWAY_MS = 10_000;
const FIRST_CODE = 0x100; // so that no packed character is a control or half of a pair

export class TableStore {
  /** @type {Map<number, {title: string, packed: string}>} this page's uploads, since Undo can go back to any */
  #files = new Map();
  /** @type {{ticket: number, title: string, links: string[], left?: number} | null} */
  #note = null;

  /** @param {() => void} refused called when the browser has no room for a table */
  constructor(refused) {
    this.refused = refused;
    attempt(() => indexedDB.deleteDatabase("descent-lab-tables")); // where earlier versions left tables
    attempt(() => {
      const note = JSON.parse(sessionStorage.getItem(NOTE) ?? "null");
      const packed = sessionStorage.getItem(FILE);
      if (!(note && packed) || performance.timeOrigin - (note.left ?? Infinity) > LONGEST_AWAY_MS) return this.#forget();
      this.#files.set(note.ticket, { title: note.title, packed });
      this.#write({ ...note, left: undefined });
    });
    addEventListener("pagehide", () => this.#note && this.#write({ ...this.#note, left: Date.now() }));
  }

  get holdsTable() {
    return this.#note !== null;
  }

  /** @param {string} query */
  wasShownAt(query) {
    const withoutStep = (/** @type {string} */ link) => link.replace(/&at=\d+/g, "");
    return this.#note?.links.map(withoutStep).includes(withoutStep(query)) ?? false;
  }

  /** @returns {Promise<OwnFile | undefined>} */
  async fetch() {
    const ticket = this.#note?.ticket ?? 0;
    const file = this.#files.get(ticket);
    if (!file) return;
    const content = await through(new Blob([unpack(file.packed)]), new DecompressionStream("gzip"));
    return { title: file.title, content, ticket };
  }

  /** @param {OwnFile} file to be stored if Python takes it up */
  async offer({ title, content, ticket }) {
    const compressed = await through(content, new CompressionStream("gzip"));
    this.#files.set(ticket, { title, packed: pack(new Uint8Array(await compressed.arrayBuffer())) });
  }

  /**
   * Keeps whichever table Python says that it holds, and notes the address.
   * @param {number | null} ticket
   * @param {string[]} links
   */
  follow(ticket, links) {
    const file = this.#files.get(ticket ?? 0);
    if (!(ticket && file)) return this.#forget();
    if (ticket !== this.#note?.ticket) {
      this.#forget();
      if (!attempt(() => sessionStorage.setItem(FILE, file.packed))) this.refused();
    }
    this.#write({ ticket, title: file.title, links });
  }

  /** @param {{ticket: number, title: string, links: string[], left?: number}} note */
  #write(note) {
    this.#note = note;
    attempt(() => sessionStorage.setItem(NOTE, JSON.stringify(note)));
  }

  #forget() {
    this.#note = null;
    attempt(() => [FILE, NOTE].forEach((name) => sessionStorage.removeItem(name)));
  }
}

/**
 * False where storage is full or forbidden, as it may be inside another site's frame.
 * @param {() => unknown} use
 */
function attempt(use) {
  try {
    use();
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Blob} blob
 * @param {CompressionStream | DecompressionStream} stream
 */
function through(blob, stream) {
  return new Response(blob.stream().pipeThrough(stream)).blob();
}

/** @param {Uint8Array} bytes */
function pack(bytes) {
  const codes = regroup(bytes, 8, 15, new Uint16Array(Math.ceil((8 * bytes.length) / 15)));
  return `${bytes.length} ${new TextDecoder("utf-16le").decode(codes.map((code) => code + FIRST_CODE))}`;
}

/** @param {string} packed */
function unpack(packed) {
  const start = packed.indexOf(" ") + 1;
  const codes = new Uint16Array(packed.length - start).map((_, at) => packed.charCodeAt(start + at) - FIRST_CODE);
  return regroup(codes, 15, 8, new Uint8Array(parseInt(packed)));
}

/**
 * Fills `into` with the same bits in groups of another size.
 * @template {Uint8Array | Uint16Array} Groups
 * @param {Uint8Array | Uint16Array} groups
 * @param {number} size
 * @param {number} newSize
 * @param {Groups} into
 */
function regroup(groups, size, newSize, into) {
  let [bits, count, next] = [0, 0, 0];
  for (let at = 0; at < into.length; at++) {
    for (; count < newSize; count += size) bits |= (groups[next++] ?? 0) << count;
    into[at] = bits & ((1 << newSize) - 1);
    bits >>= newSize;
    count -= newSize;
  }
  return into;
}
