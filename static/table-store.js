// The server forgets an upload with its connection, so the browser keeps it: the table in IndexedDB, and in this tab's
// session a note of the address that it belongs to. Every large table's link says `data=upload`, so a table is sent
// again only when the tab reopens the very address that it last showed.

/** @typedef {{title: string, content: ArrayBuffer, ticket: number}} StoredTable the ticket is the time of upload */

const NAME = "descent-lab-tables";
const KEPT_MS = 7 * 24 * 3600 * 1000; // a closed tab cannot clear up after itself, so later uploads do

export class TableStore {
  /** @type {number | null} of the table that is stored for this tab */
  #ticket = null;
  /** @type {StoredTable | null} sent, but not yet taken up */
  #offered = null;

  /** @param {string} asked the query that the page opened with */
  constructor(asked) {
    const note = JSON.parse(session()?.getItem(NAME) ?? "null");
    if (note?.links.includes(asked.replace(/&at=\d+$/, ""))) this.#ticket = note.ticket;
  }

  get expectsTable() {
    return this.#ticket !== null;
  }

  /** @returns {Promise<StoredTable | undefined>} */
  fetch() {
    return transact((tables) => tables.get(this.#ticket ?? 0));
  }

  /** @param {StoredTable} table */
  offer(table) {
    this.#offered = table;
  }

  /**
   * Keeps whichever table Python says that it holds, and notes the address.
   * @param {Parts} parts
   */
  follow({ uploadTicket: ticket, link }) {
    if (this.#offered && this.#offered.ticket === ticket) this.#keep(this.#offered);
    // The address bar may still be a moment behind the link.
    if (ticket) session()?.setItem(NAME, JSON.stringify({ ticket, links: [link, location.search] }));
    else session()?.removeItem(NAME);
  }

  /** @param {StoredTable} table */
  #keep(table) {
    const replaced = this.#ticket ?? 0;
    [this.#ticket, this.#offered] = [table.ticket, null];
    transact((tables) => {
      tables.delete(replaced);
      tables.delete(IDBKeyRange.upperBound(table.ticket - KEPT_MS));
      return tables.put(table, table.ticket);
    });
  }
}

/** Null where the browser forbids storage, as it may inside another site's frame. */
function session() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

/**
 * The request's result once it is safely stored, or undefined if the browser refuses.
 * @param {(tables: IDBObjectStore) => IDBRequest} ask
 * @returns {Promise<any>}
 */
function transact(ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore("tables");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("tables", "readwrite");
      const request = ask(transaction.objectStore("tables"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  }).catch(() => undefined);
}
