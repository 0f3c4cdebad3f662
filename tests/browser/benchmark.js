// Measures the release site in Chromium, and prints the figures as JSON. scripts/benchmark runs it.
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { SITE, launch, newPage, openLargeDesign, serve, visit } from "./benchmarking.js";

const [server, browser] = [await serve(), await launch()];

/** The benchmark is in neither of the site's programs, so scripts/benchmark builds the worker once more with it. */
async function engine() {
  const [own, page] = [await serve("target/benchmark", "8126"), await newPage(browser)];
  await page.goto("http://localhost:8126/scalewright-worker.js");
  const figures = await page.evaluate(async () => {
    const program = await import(location.href);
    await program.default();
    return JSON.parse(program.benchmark());
  });
  await page.close();
  own.kill();
  return figures;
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
  const page = await visit(browser);
  await page.getByLabel("Length", { exact: true }).fill(length);
  return edits(page, count).finally(() => page.close());
}

async function eightConditions() {
  if (!process.env.SCALEWRIGHT_SHARED) return "SKIPPED: SCALEWRIGHT_SHARED is not set";
  const page = await visit(browser);
  const medians = { opening_example: (await edits(page, 60)).median_ms };
  await openLargeDesign(page, "eight-conditions-30-days");
  for (const name of ["Preview", "Schedule", "Activity", "Alternatives", "Export"]) {
    await page.getByRole("tab", { name }).click();
    medians[name] = (await edits(page, 40, { mustChange: name === "Preview" })).median_ms;
  }
  await page.close();
  return medians;
}

/** The median of five visits with an empty cache, from a server that compresses, at 20 Mbit/s and 20 ms. */
async function firstVisit() {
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
    const judged = await page.waitForFunction(() => document.querySelector(".seal.pass") && performance.now());
    times.push([await painted.jsonValue(), await judged.jsonValue()]);
    await page.close();
  }
  compressing.close();
  // The first visit waits for the compression.
  const median = (which) => times.slice(1).map((both) => both[which]).toSorted((a, b) => a - b)[2];
  return { chart: median(0), verdict: median(1) };
}

const figures = { chromium: browser.version(), engine: await engine() };
figures.week = await editsOver("7 days", 200);
figures.year = await editsOver("365 days", Number(process.env.EDITS ?? 1000));
figures.year_edit_against_bare = figures.year.median_ms / figures.engine.bare_loop_ms;
figures.eight_conditions_median_ms = await eightConditions();
figures.first_visit_ms = await firstVisit();
console.log(JSON.stringify(figures, null, 2));
await browser.close();
server.kill();
