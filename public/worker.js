// The worker's side of work.js. Its first message is the compiled program, and each later one a job.
import { initSync, work } from "./scalewright-worker.js";

/** @type {WebAssembly.Memory} */
let memory;

/**
 * @param {string} kind
 * @param {Uint8Array} view Lies in the program's memory, so it is copied out.
 */
function tellPage(kind, view) {
  const bytes = view.slice();
  self.postMessage({ kind, bytes, memory: memory.buffer.byteLength }, { transfer: [bytes.buffer] });
}

/** @param {MessageEvent<{ name: string, bytes: Uint8Array }>} event */
function perform({ data }) {
  try {
    work(data.name, data.bytes);
  } catch (error) {
    tellPage("crashed", new TextEncoder().encode(`The work stopped, perhaps for lack of memory: ${String(error)}`));
  }
}

self.onmessage = (/** @type {MessageEvent<WebAssembly.Module>} */ { data }) => {
  Object.assign(self, { tellPage, onmessage: perform });
  memory = initSync({ module: data }).memory;
  self.postMessage("ready");
};
