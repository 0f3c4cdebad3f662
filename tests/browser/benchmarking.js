// What the benchmarks share: the site in Chromium, large inputs, and a watch on the tab's pauses and memory.
import { chromium } from "@playwright/test";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

export const SITE = "http://localhost:8125/";

export async function serve(folder = "dist", port = "8125") {
  const server = spawn("node", ["scripts/static-server.mjs", folder, port]);
  await once(server.stdout, "data");
  return server;
}

export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM });

export async function newPage(browser) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(900_000);
  return page;
}

export async function visit(browser) {
  const page = await newPage(browser);
  await page.goto(SITE);
  await page.locator("[role=tabpanel][aria-busy=false]").waitFor();
  return page;
}

export const large = (name) => readFileSync(join(process.env.SCALEWRIGHT_SHARED, "faults/large", name));

export async function openLargeDesign(page, name) {
  const buffer = gunzipSync(large(`${name}.scalewright.json.gz`));
  await page.keyboard.press("Control+o");
  await page.getByRole("dialog").locator("input[type=file]").first().setInputFiles({ name: `${name}.json`, mimeType: "application/json", buffer });
  await page.getByRole("dialog").waitFor({ state: "hidden" });
}

/** `step` times its work, and notes the longest task on the page's thread and the peak of the tab's memory meanwhile. */
export async function watched(work) {
  const browser = await launch();
  const page = await newPage(browser);
  let [longest, megabytes] = [0, 0];
  await page.exposeFunction("blocked", (milliseconds) => (longest = Math.max(longest, milliseconds)));
  await page.addInitScript(() => {
    new PerformanceObserver((list) => list.getEntries().forEach((task) => window.blocked(task.duration))).observe({ type: "longtask" });
  });
  const session = await browser.newBrowserCDPSession();
  // The tab's process holds the page and its workers.
  const sample = async () => {
    const renderers = (await session.send("SystemInfo.getProcessInfo")).processInfo.filter((process) => process.type === "renderer");
    const sizes = execFileSync("ps", ["-o", "rss=", "-p", renderers.map((process) => process.id).join()]).toString().trim().split(/\s+/);
    megabytes = Math.max(megabytes, ...sizes.map((kilobytes) => Math.round(kilobytes / 1024)));
  };
  const sampling = setInterval(() => sample().catch(() => {}), 100);
  const steps = {};
  const step = async (name, work, { pause = 1000 } = {}) => {
    const start = performance.now();
    await work();
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    // Findings that need further runs start after a pause.
    await page.waitForTimeout(pause);
    steps[name] = `blocked ${Math.round(longest)} ms of ${seconds} s, ${megabytes} MB`;
    [longest, megabytes] = [0, 0];
  };
  await work(page, step);
  clearInterval(sampling);
  await browser.close();
  return steps;
}
