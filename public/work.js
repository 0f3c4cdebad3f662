// Hands jobs to workers. One that is busy cannot be interrupted, so each job gets a worker to itself.

/** @typedef {(kind: string, bytes: Uint8Array) => void} Listener */
/** @typedef {{ kind: string, bytes: Uint8Array, memory: number }} Message */
/** @typedef {{ listener?: Listener, worker?: Worker, timer?: ReturnType<typeof setTimeout>, onEnd?: () => void, isLarge: boolean }} Job */

// scripts/build puts the release into these names, so that a page never meets the worker of another.
const SCRIPT = new URL("worker.js", import.meta.url);
const PROGRAM = new URL("scalewright-worker_bg.wasm", import.meta.url);

/** A cancelled job may finish within this time, which is quicker than starting another worker. */
const GRACE_MILLISECONDS = 200;
/** WebAssembly never gives memory back, so a worker that has grown past this is ended. */
const MOST_IDLE_BYTES = 64 * 2 ** 20;
const MOST_IDLE = Math.min(Math.max(navigator.hardwareConcurrency, 3), 8);
/** Each study plays the design again. After a run that took more than this, they take turns. */
const MOST_BYTES_SIDE_BY_SIDE = 128 * 2 ** 20;
/** Chromium lets a busy worker run on for this long after it is ended. */
const DYING_MILLISECONDS = 2000;

const UNREACHABLE = "A part of Scalewright could not be loaded. The site may have been updated, or the network is down. Reload the page.";

/** @type {Promise<WebAssembly.Module> | undefined} */
let program;
/** @type {Worker[]} */
const idle = [];
/** @type {Map<number, Job>} */
const jobs = new Map();
let lastId = 0;
let bytesOfLastRun = 0;
/** Settles when the last study in line has ended. */
let lastStudy = Promise.resolve();
/** Settles when the last large job that was cancelled has given its memory back. */
let lastCancelled = Promise.resolve();

async function compile() {
  const response = await fetch(PROGRAM);
  return WebAssembly.compile(await response.arrayBuffer());
}

async function newWorker() {
  program ??= compile();
  const compiled = await program.catch((/** @type {unknown} */ error) => {
    program = undefined;
    throw error;
  });
  const worker = new Worker(SCRIPT, { type: "module" });
  await new Promise((resolve, reject) => {
    Object.assign(worker, { onmessage: resolve, onerror: reject });
    worker.postMessage(compiled);
  });
  return worker;
}

/**
 * @param {number} id
 * @param {boolean} isReusable
 */
function finish(id, isReusable) {
  const { worker, timer, onEnd } = jobs.get(id) ?? {};
  jobs.delete(id);
  clearTimeout(timer);
  onEnd?.();
  if (worker && isReusable && idle.length < MOST_IDLE) idle.push(worker);
  else worker?.terminate();
}

/**
 * @param {number} id
 * @param {string} cause
 */
function fail(id, cause) {
  const listener = jobs.get(id)?.listener;
  finish(id, false);
  listener?.("failed", new TextEncoder().encode(cause));
}

/** @param {Job} job */
function waitForTurn(job) {
  const before = lastStudy;
  const own = new Promise((resolve) => (job.onEnd = () => resolve(undefined)));
  lastStudy = before.then(() => own);
  return before;
}

/**
 * @param {number} id
 * @param {Job} job
 * @param {{ name: string, bytes: Uint8Array<ArrayBuffer>, files: Blob[], isRun: boolean, isStudy: boolean }} request
 */
async function send(id, job, request) {
  if (job.isLarge && request.isStudy) await waitForTurn(job);
  if (job.isLarge) await lastCancelled;
  if (!job.listener) return finish(id, true);
  const worker = idle.pop() ?? (await newWorker());
  job.worker = worker;
  if (!job.listener) return finish(id, true);
  worker.onerror = (event) => fail(id, `The work stopped: ${event.message}`);
  worker.onmessage = (/** @type {MessageEvent<Message>} */ { data }) => {
    if (data.kind === "crashed") return fail(id, new TextDecoder().decode(data.bytes));
    if (data.kind === "answer" && request.isRun) bytesOfLastRun = data.memory;
    if (data.kind === "answer" || data.kind === "failed") finish(id, data.memory <= MOST_IDLE_BYTES);
    job.listener?.(data.kind, data.bytes);
  };
  worker.postMessage(request, [request.bytes.buffer]);
}

/**
 * The listener hears of `progress` and `piece`, and last of `answer` or `failed`.
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {Blob[]} files
 * @param {boolean} isRun
 * @param {boolean} isStudy
 * @param {Listener} listener
 */
export function startWork(name, bytes, files, isRun, isStudy, listener) {
  const [id, job] = [++lastId, { listener, isLarge: (isRun || isStudy) && bytesOfLastRun > MOST_BYTES_SIDE_BY_SIDE }];
  jobs.set(id, job);
  send(id, job, { name, bytes, files, isRun, isStudy }).catch(() => fail(id, UNREACHABLE));
  return id;
}

/** @param {number} id */
export function stopWork(id) {
  const job = jobs.get(id);
  if (!job) return;
  job.listener = undefined;
  if (!job.worker) return;
  job.timer = setTimeout(() => finish(id, false), GRACE_MILLISECONDS);
  if (job.isLarge) lastCancelled = new Promise((resolve) => setTimeout(resolve, GRACE_MILLISECONDS + DYING_MILLISECONDS));
}
