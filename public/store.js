// Saved designs, in IndexedDB. docs/formats.md describes the records.

/** @typedef {(string | Float64Array)[]} Content */
/** @typedef {{ id: string, name: string, project?: string, environment?: string, updated: number, revision: number, text: string, marks?: string[], deleted?: boolean }} Saved */

/** What is kept in a record of its own. A design's `marks` name the state of each, in this order, or are empty. */
const PARTS = ["recording", "source"];

/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** The revision of each design as this tab last saw it. @type {Map<string, number>} */
const seen = new Map();
/** Where this tab saves a design that another tab has changed meanwhile. @type {Map<string, string>} */
const forks = new Map();

const otherTabs = new BroadcastChannel("scalewright");
/** The start of a key in `sessionStorage`, for an edit that was made just before the page was left. */
const LEFT_BEHIND = "scalewright-unsaved ";
let hasAskedToPersist = false;

/** @returns {Promise<IDBDatabase>} */
function connect() {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("scalewright");
    opening.onupgradeneeded = () => opening.result.createObjectStore("designs", { keyPath: "id" });
    opening.onsuccess = () => {
      // The browser closes it when site data is cleared, and another tab may want to delete it.
      opening.result.onclose = opening.result.onversionchange = () => {
        opening.result.close();
        database = undefined;
      };
      resolve(opening.result);
    };
    opening.onerror = () => reject(opening.error);
  });
  return database;
}

/**
 * @param {IDBTransactionMode} mode
 * @returns {Promise<IDBTransaction>}
 */
async function begin(mode, attempts = 2) {
  try {
    return (await connect()).transaction("designs", mode);
  } catch (error) {
    // A connection that was closed, or storage that was off, may be back at the next attempt.
    database = undefined;
    if (attempts === 1) throw error;
    return begin(mode, attempts - 1);
  }
}

/**
 * Runs `work` in one transaction, and resolves once that is on disk.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(designs: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  const transaction = await begin(mode);
  const request = work(transaction.objectStore("designs"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Each design's id, name, time and whether it is deleted, as JSON, the newest first. */
export async function list() {
  await storeLeftBehind().catch(() => {});
  // The keys of parts are arrays, which sort after every text.
  /** @type {Saved[]} */
  const all = await transact("readonly", (designs) => designs.getAll(IDBKeyRange.upperBound([], true)));
  const entries = all.map(({ id, name, project, environment, updated, deleted }) => ({
    id: String(id),
    name: String(name),
    project: String(project ?? ""),
    environment: String(environment ?? ""),
    updated: Number(updated) || 0,
    deleted: deleted === true,
  }));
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
 * @param {string[]} headings Its name, its project and its environment.
 * @param {string} text
 * @param {string[]} marks
 * @param {(part: string) => Content} contentOf Asked only for a part that storage does not have yet.
 */
export async function save(wanted, [name, project, environment], text, marks, contentOf) {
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
    designs.put({ id, name, project, environment, updated: Date.now(), revision: before + 1, text, marks });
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
  otherTabs.postMessage(id);
  // Otherwise the browser may clear storage when it wants the room.
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
  return id;
}

/**
 * Keeps a design for the next page in this tab. Unlike a transaction, this is done before the page is gone.
 * @param {string} id
 * @param {string[]} headings
 * @param {string} text
 * @param {string[]} marks
 */
export function leaveBehind(id, headings, text, marks) {
  try {
    sessionStorage.setItem(LEFT_BEHIND + id, JSON.stringify({ headings, text, marks, revision: seen.get(id) ?? 0 }));
  } catch {
    // The transaction may still get through.
  }
}

async function storeLeftBehind() {
  for (const key of Object.keys(sessionStorage).filter((key) => key.startsWith(LEFT_BEHIND))) {
    const id = key.slice(LEFT_BEHIND.length);
    /** @type {{ headings: string[], text: string, marks: string[], revision: number }} */
    const left = JSON.parse(sessionStorage.getItem(key) ?? "");
    sessionStorage.removeItem(key);
    /** @type {Saved | undefined} */
    const saved = await transact("readonly", (designs) => designs.get(id));
    const hasParts = left.marks.every((mark, index) => !mark || mark === saved?.marks?.[index]);
    // If the page was not left after all, it has saved by itself since.
    if (seen.has(id) || !hasParts || (saved?.revision ?? 0) > left.revision) continue;
    seen.set(id, saved?.revision ?? 0);
    await save(id, left.headings, left.text, left.marks, () => []);
  }
}

/** @param {(id: string) => void} listener Hears of each design that another tab changes or deletes. */
export function watchOtherTabs(listener) {
  otherTabs.onmessage = (message) => listener(String(message.data));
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
  if (deleted) otherTabs.postMessage(id);
}

/** @param {string} id */
export async function remove(id) {
  await transact("readwrite", (designs) => {
    PARTS.forEach((part) => designs.delete([id, part]));
    return designs.delete(id);
  });
  otherTabs.postMessage(id);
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
  history.replaceState({ ...history.state, design }, "", location.pathname + location.search);
}

/** The files that this tab had open before a reload. */
export function heldFiles() {
  return /** @type {Uint8Array | undefined} */ (history.state?.files);
}

/**
 * They may hold secrets, so they go with the history entry, which no other page of this origin can read.
 * @param {Uint8Array} bytes
 */
export function holdFiles(bytes) {
  try {
    history.replaceState({ ...history.state, files: bytes.slice() }, "");
  } catch {
    // They are too large for this browser. After a reload the page asks for them again.
  }
}
