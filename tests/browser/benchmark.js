// Measures the release site in Chromium, and prints the figures as JSON. scripts/benchmark runs it.
import { chromium } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { gunzipSync, gzipSync } from "node:zlib";

const SITE = "http://localhost:8125/";
const server = spawn("node", ["scripts/static-server.mjs", "dist", "8125"]);
await once(server.stdout, "data");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });

async function visit() {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  await page.goto(SITE);
  await page.locator("canvas").waitFor();
  return page;
}

async function engine(page) {
  return page.evaluate(async () => {
    const { startWork } = await import("./work.js");
    const bytes = await new Promise((resolve) => startWork("Benchmark", new Uint8Array(), (_, answer) => resolve(answer)));
    // The answer is the JSON after its length, whose last byte is the first below 128.
    return JSON.parse(new TextDecoder().decode(bytes.subarray(bytes.findIndex((byte) => byte < 128) + 1)));
  });
}

/** Types thresholds. Each time runs from the input event until the canvas is painted and the page laid out. */
async function edits(page, count, { mustChange = true } = {}) {
  return page.evaluate(
    async ([count, mustChange]) => {
      const { memory } = await (await import("./scalewright-web.js")).default();
      const input = document.querySelector("[aria-label=Threshold]");
      const result = () => document.querySelector(".totals")?.textContent;
      const [times, megabytes] = [[], []];
      for (let edit = 0; edit < count; edit++) {
        const [before, start] = [result(), performance.now()];
        input.value = String((edit % 2 ? 75 : 52) + (edit % 5));
        input.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise((resolve) => scheduler.postTask(resolve, { priority: "user-blocking" }));
        document.querySelector("canvas")?.getContext("2d").getImageData(0, 0, 1, 1);
        document.body.getBoundingClientRect();
        times.push(performance.now() - start);
        if (document.querySelector(".stale") || (mustChange && result() === before)) throw new Error(`Edit ${edit} was timed without its result.`);
        megabytes.push(memory.buffer.byteLength / 2 ** 20);
        // Leaving the field makes each edit an undo step of its own.
        input.dispatchEvent(new Event("blur"));
        await new Promise(requestAnimationFrame);
      }
      const sorted = times.toSorted((a, b) => a - b);
      return { median_ms: sorted[count >> 1], p95_ms: sorted[Math.floor(count * 0.95)], megabytes_after_10: megabytes[10], megabytes_at_end: megabytes.at(-1) };
    },
    [count, mustChange],
  );
}

async function editsOver(length, count) {
  const page = await visit();
  await page.getByLabel("Length", { exact: true }).fill(length);
  return edits(page, count).finally(() => page.close());
}

async function eightConditions() {
  const shared = process.env.SCALEWRIGHT_SHARED;
  if (!shared) return "SKIPPED: SCALEWRIGHT_SHARED is not set";
  const page = await visit();
  const medians = { opening_example: (await edits(page, 60)).median_ms };
  const buffer = gunzipSync(readFileSync(`${shared}/faults/large/eight-conditions-30-days.scalewright.json.gz`));
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await page.getByRole("dialog").locator("input[type=file]").first().setInputFiles({ name: "eight.json", mimeType: "application/json", buffer });
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  for (const name of ["Preview", "Schedule", "Activity", "Compare and tune", "Export"]) {
    await page.getByRole("tab", { name }).click();
    medians[name] = (await edits(page, 40, { mustChange: name === "Preview" })).median_ms;
  }
  await page.close();
  return medians;
}

/** The median of five visits with an empty cache, from a server that compresses, at 20 Mbit/s and 20 ms. */
async function firstChart() {
  const packed = new Map();
  const compressing = createServer(async (request, response) => {
    if (!packed.has(request.url)) {
      const plain = await fetch(SITE + request.url.slice(1));
      packed.set(request.url, [plain.headers.get("content-type"), gzipSync(await plain.arrayBuffer())]);
    }
    const [type, body] = packed.get(request.url);
    response.writeHead(200, { "content-type": type, "content-encoding": "gzip" }).end(body);
  }).listen(8127);
  const times = [];
  for (let round = 0; round < 6; round++) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const session = await page.context().newCDPSession(page);
    await session.send("Network.emulateNetworkConditions", { offline: false, latency: 20, downloadThroughput: 2.5e6, uploadThroughput: 2.5e6 });
    await page.goto("http://localhost:8127/", { waitUntil: "commit" });
    const painted = await page.waitForFunction(() => document.querySelector("canvas")?.width > 300 && performance.now());
    times.push(await painted.jsonValue());
    await page.close();
  }
  compressing.close();
  // The first visit waits for the compression.
  return times.slice(1).toSorted((a, b) => a - b)[2];
}

const first = await visit();
const figures = { chromium: browser.version(), engine: await engine(first).finally(() => first.close()) };
figures.week = await editsOver("7 days", 200);
figures.year = await editsOver("365 days", Number(process.env.EDITS ?? 1000));
figures.year_edit_against_bare = figures.year.median_ms / figures.engine.bare_loop_ms;
figures.eight_conditions_median_ms = await eightConditions();
figures.first_chart_ms = await firstChart();
console.log(JSON.stringify(figures, null, 2));
await browser.close();
server.kill();
