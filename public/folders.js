// Lists the files of a folder that was dropped or picked, each with its path from that folder after "./".

/**
 * @typedef {(path: string, isFolder: boolean) => boolean} Filter
 * @typedef {[string, File, string][]} Listing Each with the name of the folder that its path starts from.
 */

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<FileSystemEntry[]>}
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  /** @type {FileSystemEntry[]} */
  const all = [];
  // A reader hands over a hundred at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return all;
    all.push(...batch);
  }
}

/**
 * @param {FileSystemEntry} entry
 * @param {string} path
 * @param {Filter} isWanted
 * @param {string} top
 * @returns {Promise<Listing>}
 */
async function listed(entry, path, isWanted, top) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [[path, await new Promise((resolve, reject) => file.file(resolve, reject)), top]];
  }
  const inner = await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry));
  const wanted = inner.filter((child) => isWanted(`${path}/${child.name}`, child.isDirectory));
  return (await Promise.all(wanted.map((child) => listed(child, `${path}/${child.name}`, isWanted, top)))).flat();
}

/**
 * It must be called while the drop is being handled. Null stands for a folder with nothing wanted in it.
 * @param {DataTransfer} transfer
 * @param {Filter} isWanted
 * @returns {Promise<Listing | null>}
 */
export async function dropped(transfer, isWanted) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const folders = entries.filter((entry) => entry.isDirectory);
  if (folders.length === 0) return [...transfer.files].map((file) => [file.name, file, ""]);
  // Files such as metrics may come beside one folder. Code beside it is part of the same tree.
  const isAlone = folders.length === 1 && !entries.some((entry) => entry.isFile && /\.(tf|tofu|bicep)$/.test(entry.name));
  const pathOf = (/** @type {FileSystemEntry} */ entry) => (entry.isFile ? entry.name : isAlone ? "." : `./${entry.name}`);
  const all = (await Promise.all(entries.map((entry) => listed(entry, pathOf(entry), isWanted, isAlone ? folders[0].name : "")))).flat();
  return all.length > 0 ? all : null;
}

/**
 * @param {HTMLInputElement} input
 * @param {Filter} isWanted
 * @returns {Promise<Listing | null>}
 */
export async function picked(input, isWanted) {
  const files = [...(input.files ?? [])];
  if (!input.webkitdirectory) return files.map((file) => [file.name, file, ""]);
  /** @type {Listing} */
  const all = files.flatMap((file) => {
    const [top, ...parts] = file.webkitRelativePath.split("/");
    const path = `./${parts.join("/")}`;
    return isWanted(path, false) ? [[path, file, top]] : [];
  });
  return all.length > 0 ? all : null;
}
