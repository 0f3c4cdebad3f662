// The main job in Firefox and in WebKit: open, edit, run, save, reload, tune and download. scripts/test runs it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { Builder, Key } from "selenium-webdriver";

const SITE = "http://localhost:8128/";
const TEMPLATE = "tests/fixtures/sources/terraform-plain/main.tf";
const THRESHOLD = "[aria-label='Scale out on CPU'] [aria-label=Threshold]";
const scratch = mkdtempSync(join(tmpdir(), "scalewright-"));

async function firefox() {
  // Without its own traffic in the background.
  const extraPrefsFirefox = { "network.captive-portal-service.enabled": false, "network.connectivity-service.enabled": false, "browser.download.dir": scratch, "browser.download.folderList": 2 };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX, extraPrefsFirefox, defaultViewport: { width: 1440, height: 900 } });
  const page = await browser.newPage();
  return {
    visit: () => page.goto(SITE),
    reload: () => page.reload(),
    run: (script, argument) => page.evaluate(script, argument),
    upload: async (selector, path) => (await page.$(selector)).uploadFile(path),
    type: (selector, text) => page.type(selector, `${text}\n`),
    saved: (name) => readFileSync(join(scratch, name), "utf8"),
    close: () => browser.close(),
  };
}

async function webkit() {
  const server = spawn("xvfb-run", ["--auto-servernum", process.env.WEBKIT_DRIVER, "--port=8129"], { detached: true, stdio: "ignore" });
  const stop = () => process.kill(-server.pid);
  const start = async () => {
    await until("WebKit's driver", () => fetch("http://127.0.0.1:8129/status"));
    return new Builder().usingServer("http://127.0.0.1:8129/").withCapabilities({ browserName: "MiniBrowser" }).build();
  };
  const driver = await start().catch((error) => {
    stop();
    throw error;
  });
  return {
    visit: () => driver.get(SITE),
    reload: () => driver.navigate().refresh(),
    run: (script, argument) => driver.executeScript(script, argument),
    upload: (selector, path) => driver.findElement({ css: selector }).sendKeys(path),
    type: (selector, text) => driver.findElement({ css: selector }).sendKeys(text, Key.ENTER),
    close: () => driver.quit().finally(stop),
  };
}

/** Waits until `probe` gives something, and returns that. */
async function until(what, probe) {
  let last;
  for (const start = Date.now(); Date.now() - start < 90_000; await pause(200)) {
    const found = await Promise.resolve().then(probe).catch((error) => void (last = error));
    if (found) return found;
  }
  throw new Error(`Timed out waiting for ${what}.`, { cause: last });
}

async function mainJob(browser) {
  const text = (selector) => until(selector, () => browser.run((selector) => document.querySelector(selector)?.textContent, selector));
  const shows = (selector, words) => until(words, async () => (await text(selector)).includes(words));
  const click = (label) => {
    const button = [...document.querySelectorAll("button:enabled, summary")].find((button) => button.offsetParent && button.textContent.startsWith(label));
    button?.click();
    return Boolean(button);
  };
  const press = (label) => until(label, () => browser.run(click, label));
  const retype = async (selector, words) => {
    await browser.run((selector) => {
      document.querySelector(selector).focus();
      document.querySelector(selector).select();
    }, selector);
    await browser.type(selector, words);
  };

  await browser.visit();
  await press("Open");
  await press("Files or a folder");
  await text("dialog h2");
  await browser.upload("dialog input[type=file]", join(process.cwd(), TEMPLATE));
  await shows(".editor", "Read from");
  await retype("[aria-label='Peak load']", "5");
  await shows(".totals", "a month");
  const before = await text(".totals");
  await retype(THRESHOLD, "65");
  await until("the run", async () => (await text(".totals")) !== before);
  await shows(".status", "Saved in this browser");

  await browser.reload();
  await shows(".editor", "Read from");
  assert.equal(await browser.run((selector) => document.querySelector(selector).value, THRESHOLD), "65");
  await press("Alternatives");
  await press("Tune");
  await shows(".picks", "Balanced");

  await press("Export");
  // WebKit's driver cannot answer its question where to save, so there the file is taken on its way out.
  if (!browser.saved) {
    await browser.run(() => {
      URL.createObjectURL = (blob) => void blob.text().then((text) => (window.saved = text));
      HTMLAnchorElement.prototype.click = () => {};
    });
  }
  await press("Download web.patch");
  const patch = await until("the download", () => browser.saved?.("web.patch") ?? browser.run(() => window.saved));
  assert.match(patch, /^\+ +threshold += 65$/m);
}

const server = spawn("node", ["scripts/static-server.mjs", "dist", "8128"]);
await once(server.stdout, "data");
try {
  for (const [name, launch, variable] of [["Firefox", firefox, "FIREFOX"], ["WebKit", webkit, "WEBKIT_DRIVER"]]) {
    if (!process.env[variable]) {
      console.error(`SKIPPED ${name}: ${variable} is not set`);
      continue;
    }
    const browser = await launch();
    await mainJob(browser).finally(browser.close);
    console.log(`The main job passes in ${name}.`);
  }
} finally {
  server.kill();
  rmSync(scratch, { recursive: true });
}
