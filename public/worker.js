// The worker's side of work.js. Its first message is the compiled program, and each later one a job.
import { initSync, work } from "./scalewright-worker.js";

/** @type {WebAssembly.Memory} */
let memory;
/** @type {Blob[]} The files of the present job. */
let attached = [];

/**
 * @param {string} kind
 * @param {Uint8Array} view Lies in the program's memory, so it is copied out.
 */
function tellPage(kind, view) {
  const bytes = view.slice();
  self.postMessage({ kind, bytes, memory: memory.buffer.byteLength }, { transfer: [bytes.buffer] });
}

/** @param {number} index */
const attachedSize = (index) => attached[index].size;

/**
 * Returns how many bytes there were.
 * @param {number} index
 * @param {number} start
 * @param {Uint8Array} into
 */
function readAttached(index, start, into) {
  const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(attached[index].slice(start, start + into.length)));
  into.set(bytes);
  return bytes.length;
}

/** @param {MessageEvent<{ name: string, bytes: Uint8Array, files: Blob[] }>} event */
function perform({ data }) {
  attached = data.files;
  try {
    work(data.name, data.bytes);
  } catch (error) {
    tellPage("crashed", new TextEncoder().encode(`The work stopped, perhaps for lack of memory: ${String(error)}`));
  }
}

self.onmessage = (/** @type {MessageEvent<WebAssembly.Module>} */ { data }) => {
  Object.assign(self, { tellPage, attachedSize, readAttached, onmessage: perform });
  memory = initSync({ module: data }).memory;
  self.postMessage("ready");
};
