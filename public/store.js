// Saved designs, in IndexedDB. docs/formats.md describes the records.

/** @typedef {(string | Float64Array)[]} Content */
/** @typedef {{ id: string, name: string, updated: number, revision: number, text: string, marks?: string[], deleted?: boolean }} Saved */

/** What is kept in a record of its own. A design's `marks` name the state of each, in this order, or are empty. */
const PARTS = ["recording", "source"];

/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** The revision of each design as this tab last saw it. @type {Map<string, number>} */
const seen = new Map();
/** Where this tab saves a design that another tab has changed meanwhile. @type {Map<string, string>} */
const forks = new Map();

/**
 * Runs `work` in one transaction, and resolves once that is on disk.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(designs: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("scalewright");
    opening.onupgradeneeded = () => opening.result.createObjectStore("designs", { keyPath: "id" });
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const opened = await database.catch((/** @type {unknown} */ error) => {
    // Storage that was off may be back at the next attempt.
    database = undefined;
    throw error;
  });
  const transaction = opened.transaction("designs", mode);
  const request = work(transaction.objectStore("designs"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Each design's id, name, time and whether it is deleted, as JSON, the newest first. */
export async function list() {
  // The keys of parts are arrays, which sort after every text.
  /** @type {Saved[]} */
  const all = await transact("readonly", (designs) => designs.getAll(IDBKeyRange.upperBound([], true)));
  const entries = all.map(({ id, name, updated, deleted }) => ({ id: String(id), name: String(name), updated: Number(updated) || 0, deleted: deleted === true }));
  return JSON.stringify(entries.sort((a, b) => b.updated - a.updated));
}

/**
 * @param {string} id
 * @param {boolean} toEdit Whether later saves follow on from this revision.
 */
export async function load(id, toEdit) {
  /** @type {IDBRequest<{ content: Content } | undefined>[]} */
  let parts = [];
  /** @type {Saved | undefined} */
  const saved = await transact("readonly", (designs) => {
    parts = PARTS.map((part) => designs.get([id, part]));
    return designs.get(id);
  });
  if (saved && toEdit) {
    seen.set(id, saved.revision);
    forks.delete(id);
  }
  const [recording, source] = parts.map((part) => part.result?.content);
  return { text: typeof saved?.text === "string" ? saved.text : JSON.stringify(saved ?? null), marks: saved?.marks, recording, source };
}

/**
 * Resolves to the id that it was saved under: a new one if another tab has changed the design.
 * @param {string} wanted
 * @param {string} name
 * @param {string} text
 * @param {string[]} marks
 * @param {(part: string) => Content} contentOf Asked only for a part that storage does not have yet.
 */
export async function save(wanted, name, text, marks, contentOf) {
  let id = wanted;
  let undo = () => {};
  /** @type {(designs: IDBObjectStore, old: Saved | undefined) => void} */
  const write = (designs, old) => {
    PARTS.forEach((part, index) => {
      if (!marks[index]) designs.delete([id, part]);
      else if (marks[index] !== old?.marks?.[index]) designs.put({ id: [id, part], content: contentOf(part) });
    });
    const before = seen.get(id) ?? 0;
    seen.set(id, before + 1);
    undo = () => seen.set(id, before);
    designs.put({ id, name, updated: Date.now(), revision: before + 1, text, marks });
  };
  await transact("readwrite", (designs) => {
    const reading = designs.get(wanted);
    reading.onsuccess = () => {
      const changedElsewhere = reading.result && reading.result.revision !== seen.get(wanted);
      if (changedElsewhere && !forks.has(wanted)) forks.set(wanted, newId());
      id = forks.get(wanted) ?? wanted;
      if (id === wanted) return write(designs, reading.result);
      const fork = designs.get(id);
      fork.onsuccess = () => write(designs, fork.result);
    };
    return reading;
  }).catch((/** @type {unknown} */ error) => {
    undo();
    throw error;
  });
  return id;
}

/**
 * @param {string} id
 * @param {boolean} deleted
 */
export async function markDeleted(id, deleted) {
  await transact("readwrite", (designs) => {
    const reading = designs.get(id);
    reading.onsuccess = () => reading.result && designs.put({ ...reading.result, deleted });
    return reading;
  });
}

/** @param {string} id */
export async function remove(id) {
  await transact("readwrite", (designs) => {
    PARTS.forEach((part) => designs.delete([id, part]));
    return designs.delete(id);
  });
}

export function newId() {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
}

/**
 * The design that this tab had open before a reload, or "" if it asked for the example.
 * The history entry keeps it even where storage is off.
 */
export function current() {
  return /** @type {string | undefined} */ (history.state?.design);
}

/**
 * Also drops a link from the address, since a reload should bring back the edits and not the link.
 * @param {string | undefined} design
 */
export function setCurrent(design) {
  history.replaceState({ design }, "", location.pathname + location.search);
}
