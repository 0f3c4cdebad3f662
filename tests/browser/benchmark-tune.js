// How long Tune takes in the page, from the click to the picks. scripts/benchmark runs it.
import { chromium } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

const server = spawn("node", ["scripts/static-server.mjs", "dist", "8128"]);
await once(server.stdout, "data");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });

async function seconds(prepare) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(300_000);
  await page.goto("http://localhost:8128/");
  await prepare(page);
  await page.getByRole("tab", { name: "Compare and tune" }).click();
  await page.waitForTimeout(3000);
  const start = performance.now();
  await page.getByRole("button", { name: "Tune", exact: true }).click();
  await page.waitForFunction(() => document.querySelector(".picks"), null, { polling: 50 });
  const took = (performance.now() - start) / 1000;
  await page.close();
  return took.toFixed(1);
}

const lasting = (length) => (page) => page.getByLabel("Length", { exact: true }).fill(length);
const figures = { week: await seconds(lasting("7 days")), year: await seconds(lasting("365 days")) };
if (process.env.SCALEWRIGHT_SHARED) {
  const packed = readFileSync(join(process.env.SCALEWRIGHT_SHARED, "faults/large/eight-conditions-30-days.scalewright.json.gz"));
  figures.eight_conditions = await seconds(async (page) => {
    await page.getByRole("button", { name: "Open", exact: true }).click();
    await page.getByRole("dialog").locator("input[type=file]").first().setInputFiles({ name: "eight.json", mimeType: "application/json", buffer: gunzipSync(packed) });
    await page.getByRole("dialog").waitFor({ state: "hidden" });
  });
} else {
  console.error("SKIPPED the design with eight conditions: SCALEWRIGHT_SHARED is not set");
}
console.log(JSON.stringify({ tune_seconds: figures }, null, 2));
await browser.close();
server.kill();
