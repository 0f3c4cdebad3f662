// Measures the release site in Chromium, and prints the figures as JSON. scripts/benchmark runs it.
import { chromium } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";

const server = spawn("node", ["scripts/static-server.mjs", "dist", "8125"]);
await once(server.stdout, "data");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
await page.goto("http://localhost:8125/");
await page.locator("canvas").waitFor();

const engine = await page.evaluate(async () => {
  const { startWork } = await import("./work.js");
  const bytes = await new Promise((resolve) => startWork("Benchmark", new Uint8Array(), (_, answer) => resolve(answer)));
  // The answer is the JSON after its length, whose last byte is the first below 128.
  return JSON.parse(new TextDecoder().decode(bytes.subarray(bytes.findIndex((byte) => byte < 128) + 1)));
});

/** Types thresholds. Each time runs from the input event until the canvas is painted and the page laid out. */
async function edits(length, count) {
  await page.getByLabel("Length", { exact: true }).fill(length);
  return page.evaluate(async (count) => {
    const { memory } = await (await import("./scalewright-web.js")).default();
    const input = document.querySelector("[aria-label=Threshold]");
    const [times, megabytes] = [[], []];
    for (let edit = 0; edit < count; edit++) {
      const start = performance.now();
      input.value = String(60 + (edit % 20));
      input.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise((resolve) => scheduler.postTask(resolve, { priority: "user-blocking" }));
      document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);
      document.body.getBoundingClientRect();
      times.push(performance.now() - start);
      megabytes.push(memory.buffer.byteLength / 2 ** 20);
      // Leaving the field makes each edit an undo step of its own.
      input.dispatchEvent(new Event("blur"));
      await new Promise(requestAnimationFrame);
    }
    const sorted = times.toSorted((a, b) => a - b);
    return { median_ms: sorted[count >> 1], p95_ms: sorted[Math.floor(count * 0.95)], megabytes_after_10: megabytes[10], megabytes_at_end: megabytes.at(-1) };
  }, count);
}

const figures = { chromium: browser.version(), engine, week: await edits("7 days", 200), year: await edits("365 days", Number(process.env.EDITS ?? 1000)) };
console.log(JSON.stringify(figures, null, 2));
await browser.close();
server.kill();
