// Runs a search or the benchmark away from the page, which cancels it by ending the worker.
import init, { work } from "./scalewright-worker.js";

const ready = init();

self.onmessage = async (/** @type {MessageEvent<string>} */ event) => {
  try {
    await ready;
    work(event.data);
  } catch (error) {
    self.postMessage(JSON.stringify({ failed: `The search stopped: ${String(error)}` }));
  }
};
