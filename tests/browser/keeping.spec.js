// Work is never lost: saving, other tabs, broken storage, crashes, going offline and new releases.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { expect, exported, field, fill, group, history, press, rename, savedNames, showSaved, test, visit } from "./page.js";

const name = (page) => field(page, "Design name");

function putInStorage(page, records) {
  return page.evaluate(async (records) => {
    const opening = indexedDB.open("scalewright");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction("designs", "readwrite");
    // JSON holds a column as a list, with null for a gap.
    const stored = (item) => (Array.isArray(item) ? Float64Array.from(item, (value) => value ?? NaN) : item);
    records.forEach((record) => transaction.objectStore("designs").put({ ...record, ...(record.content && { content: record.content.map(stored) }) }));
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, records);
}

const fixture = (file, version = 1) => readFileSync(new URL(`../fixtures/v${version}/${file}`, import.meta.url), "utf8");

test("a link never replaces the visitor's own work, and designs can be duplicated and deleted", async ({ page }) => {
  await rename(page, "Mine");
  await page.goto("about:blank");
  await visit(page, `./${fixture("alibaba.link.txt").trim()}`);
  await rename(page, "Theirs");
  await page.reload();
  await expect(name(page)).toHaveValue("Theirs");
  expect(await savedNames(page)).toEqual(["Mine", "Theirs"]);
  const row = (text) => page.getByRole("row").filter({ has: page.getByRole("button", { name: text, exact: true }) });
  await press(row("Mine"), "Duplicate");
  await expect(row("Mine (copy)")).toBeVisible();
  await press(row("Mine"), "Delete");
  await press(group(page, "Deleted designs"), "Delete for good");
  await expect(group(page, "Deleted designs")).toHaveCount(0);
  await expect(row("Mine")).toHaveCount(0);
  await press(page, "Mine (copy)");
  await expect(name(page)).toHaveValue("Mine (copy)");
});

test("two tabs do not overwrite each other", async ({ page, context }) => {
  await rename(page, "Shared");
  const other = await visit(await context.newPage());
  await rename(other, "From the second tab");
  await rename(page, "From the first tab");
  await expect(page.getByText("Another tab has changed this design")).toBeVisible();
  expect(await savedNames(page)).toEqual(["From the first tab", "From the second tab"]);
});

test("full or disabled storage gives a notice", async ({ page }) => {
  await page.evaluate(() => (IDBObjectStore.prototype.put = function () { this.transaction.abort(); }));
  await fill(page, { "Design name": "Lost?" });
  await expect(page.getByText("This browser is not saving your work")).toBeVisible();
  page.on("dialog", (dialog) => dialog.accept());
  await page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  await page.reload();
  await expect(page.getByText("This browser is not saving your work")).toBeVisible();
  await expect(page.locator("canvas")).toBeVisible();
});

test("what version 1 stored opens, and what a newer one stored is kept for download", async ({ page }) => {
  const newer = { id: "newer", name: "From the future", updated: 4e12, revision: 1, text: '{"scalewright":4}' };
  const released = ["azure", "alibaba"].map((cloud) => JSON.parse(fixture(`${cloud}.storage.json`)));
  await putInStorage(page, [newer, ...released]);
  await page.reload();
  await expect(page.getByText("from a newer Scalewright")).toBeVisible();
  for (const record of released) {
    await showSaved(page);
    await press(page, record.name);
    await expect(name(page)).toHaveValue(record.name);
    await expect(page.locator("canvas")).toBeVisible();
  }
  await showSaved(page);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page.getByRole("row", { name: /From the future/ }), "Download")]);
  expect(readFileSync(await download.path(), "utf8")).toBe(newer.text);
});

test("version 1's storage is migrated whole, and autosave then writes only the design", async ({ page }) => {
  const record = JSON.parse(fixture("azure.storage.json"));
  const stored = JSON.parse(record.text);
  await putInStorage(page, [record]);
  await page.addInitScript(() => {
    const put = IDBObjectStore.prototype.put;
    window.written = [];
    IDBObjectStore.prototype.put = function (value) {
      window.written.push(Array.isArray(value.id) ? value.id[1] : "design");
      return put.call(this, value);
    };
  });
  await page.reload();
  await rename(page, "Renamed");
  expect(await page.evaluate(() => window.written)).toEqual(["recording", "source", "design", "design"]);
  await page.reload();
  await rename(page, "Renamed again");
  expect(await page.evaluate(() => window.written)).toEqual(["design"]);
  const { load, origin } = JSON.parse(await exported(page, "Design file"));
  expect(load.recording).toMatchObject(stored.load.recording);
  expect(origin.kept.files[origin.environment.entry].text).toBe(stored.source.text);
});

for (const [version, cloud] of [[2, "azure"], [2, "alibaba"], [3, "azure"], [3, "alibaba"]]) {
  test(`what version ${version} stored for ${cloud} opens whole`, async ({ page }) => {
    await putInStorage(page, JSON.parse(fixture(`${cloud}.storage.json`, version)));
    await page.reload();
    const { source, ...stored } = JSON.parse(fixture(`${cloud}.scalewright.json`, version));
    const opened = JSON.parse(await exported(page, "Design file"));
    // Version 2 stored 0.10 where no price had been typed.
    if (version === 2 && stored.assumptions.price === 0.1) delete stored.assumptions.price;
    expect(opened).toMatchObject({ ...stored, scalewright: 3 });
    const keptTexts = Object.values(opened.origin?.kept.files ?? {}).map((file) => file.text);
    if (source) expect(keptTexts).toEqual([source.text, source.parameters]);
  });
}

test("after a panic the page says so, and a reload brings the design back", async ({ context }) => {
  const page = await visit(await context.newPage());
  await rename(page, "Before the fault");
  // The view library unwraps this call, so breaking it is a real panic.
  await page.evaluate(() => (Document.prototype.createElement = () => { throw new Error("broken on purpose"); }));
  await page.getByRole("tab", { name: "Activity" }).click();
  await expect(page.getByText("Scalewright has stopped")).toBeVisible();
  await page.evaluate(async () => (await import("./host.js")).crashed("a later panic"));
  await expect(page.locator("#crash-cause")).toContainText("broken on purpose");
  await page.reload();
  await expect(name(page)).toHaveValue("Before the fault");
});

test("a design that crashes the page as it opens does not lock the others away", async ({ context }) => {
  const page = await visit(await context.newPage());
  await rename(page, "Poison");
  await page.addInitScript(() => {
    // Only a page that opens a saved design is broken.
    if (history.state?.design) Document.prototype.createElement = () => { throw new Error("broken on purpose"); };
  });
  await page.reload();
  await expect(page.getByText("Scalewright has stopped")).toBeVisible();
  await press(page, "Open the example");
  await expect(page.locator("canvas")).toBeVisible();
  expect(await savedNames(page)).toEqual(["Poison"]);
});

test("the archive works on any static server, then offline, and a new release takes over", async ({ browser }, info) => {
  const folder = info.outputPath("site");
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xzf", "../../scalewright-site.tar.gz", "-C", folder]);
  const serve = async () => {
    const server = spawn("node", ["../../scripts/static-server.mjs", folder, "8124", "/a/b/"]);
    await once(server.stdout, "data");
    return server;
  };
  let server = await serve();
  try {
    const page = await visit(await browser.newPage(), "http://localhost:8124/a/b/");
    await rename(page, "Kept");
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => null));
    server.kill();
    await once(server, "exit");
    await page.reload();
    await expect(name(page)).toHaveValue("Kept");

    const change = (file, from, to) => writeFileSync(`${folder}/${file}`, readFileSync(`${folder}/${file}`, "utf8").replace(from, to));
    change("index.html", "<body>", '<body data-release="next">');
    change("service-worker.js", "${PREFIX}", "${PREFIX}next-");
    server = await serve();
    await expect(async () => {
      await page.reload();
      await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
      await expect(page.locator("body")).toHaveAttribute("data-release", "next", { timeout: 1000 });
    }).toPass();
    await expect(name(page)).toHaveValue("Kept");
  } finally {
    server.kill();
  }
});

test("a page that stays open through an update keeps the worker of its own release", async ({ browser }, info) => {
  const folder = info.outputPath("site");
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xzf", "../../scalewright-site.tar.gz", "-C", folder]);
  const server = spawn("node", ["../../scripts/static-server.mjs", folder, "8127"]);
  await once(server.stdout, "data");
  try {
    const page = await visit(await browser.newPage(), "http://localhost:8127/");
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    readdirSync(folder).filter((file) => /^\d+-.*worker/.test(file)).forEach((file) => rmSync(`${folder}/${file}`));
    const next = readFileSync(`${folder}/service-worker.js`, "utf8").replace("${PREFIX}", "${PREFIX}next-").replace(/\d+-[\w.-]*worker[\w.]* /g, "");
    writeFileSync(`${folder}/service-worker.js`, next);
    await page.evaluate(async () => {
      const changed = new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", resolve));
      await (await navigator.serviceWorker.ready).update();
      await changed;
    });
    // More jobs at once than there are workers, so that new ones must be fetched.
    const causes = await page.evaluate(async () => {
      const { startWork } = await import("./work.js");
      const job = () => new Promise((resolve) => startWork("none", new Uint8Array(), [], false, false, (_, bytes) => resolve(new TextDecoder().decode(bytes))));
      return Promise.all(Array.from({ length: 5 }, job));
    });
    expect(causes).toEqual(Array(5).fill("The worker does not know this job. Reload the page."));
  } finally {
    server.kill();
  }
});

test("the frame shows while the wasm loads, and other origins are refused", async ({ browser, baseURL }) => {
  const page = await browser.newPage({ baseURL, serviceWorkers: "block" });
  await page.route("**/*.wasm", () => {});
  await page.goto("./");
  await expect(page.getByText("Loading…")).toBeVisible();
  // The test's own server under its other name, which makes it another origin.
  const refused = await page.evaluate((address) => new Promise((resolve) => {
    document.addEventListener("securitypolicyviolation", (event) => resolve(event.violatedDirective));
    fetch(address).catch(() => {});
  }), baseURL.replace("localhost", "127.0.0.1"));
  expect(refused).toBe("connect-src");
});
