// How long the page takes to answer a brief, and to tune. scripts/benchmark runs it.
import { launch, openLargeDesign, serve, visit } from "./benchmarking.js";

const [server, browser] = [await serve(), await launch()];
const since = (start) => ((performance.now() - start) / 1000).toFixed(2);
const until = (page, selector) => page.waitForFunction((selector) => document.querySelector(selector), selector, { polling: 20 });
const field = (page, name) => page.getByLabel(name, { exact: true });

/** From a keystroke until the first passing answer shows, and until the last. */
async function designing(kind, length) {
  const page = await visit(browser);
  for (const name of ["New", kind]) await page.getByRole("button", { name, exact: true }).click();
  for (const [name, text] of [["One unit serves", "1000"], ["Base load", "800"], ["Peak load", "5000"], ["Length", length]]) await field(page, name).fill(text);
  await until(page, ".judged[aria-busy=false]");
  const start = performance.now();
  await field(page, "Peak load").fill("5400");
  await until(page, ".results > div:not(.outdated) > .reasons");
  const first = since(start);
  if (!(await page.locator(".seal.pass").count())) throw new Error(`The first answer for ${kind} does not pass.`);
  await until(page, ".judged[aria-busy=false]");
  const final = since(start);
  await page.close();
  return { first, final };
}

async function tuning(prepare) {
  const page = await visit(browser);
  await prepare(page);
  await page.getByRole("tab", { name: "Alternatives" }).click();
  await page.waitForTimeout(3000);
  const start = performance.now();
  await page.getByRole("button", { name: "Tune", exact: true }).click();
  await until(page, ".picks");
  const took = since(start);
  await page.close();
  return took;
}

const design = {};
for (const kind of ["Service Bus", "Scale set", "Alibaba group", "Consumers of a queue"]) design[kind] = await designing(kind, "14 days");
design["Scale set, a year"] = await designing("Scale set", "365 days");
const lasting = (length) => (page) => field(page, "Length").fill(length);
const tune = { week: await tuning(lasting("7 days")), year: await tuning(lasting("365 days")) };
if (process.env.SCALEWRIGHT_SHARED) tune.eight_conditions = await tuning((page) => openLargeDesign(page, "eight-conditions-30-days"));
else console.error("SKIPPED the design with eight conditions: SCALEWRIGHT_SHARED is not set");
console.log(JSON.stringify({ design_seconds: design, tune_seconds: tune }, null, 2));
await browser.close();
server.kill();
