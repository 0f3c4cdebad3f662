// Each environment keeps its own edits, they leave as one patch, and nothing of the files is stored or passed over.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  azure, download, dropFolder, expect, exported, field, filesIn, fixture, group, openFiles, press, retype, savedNames, shared, showSaved, tab, test, visit,
} from "./page.js";

const cpuOut = (page) => field(group(page, "Scale out on CPU"), "Threshold");
const cpuIn = (page) => field(group(page, "Scale in on CPU"), "Threshold");
const saved = (page) => expect(page.locator(".status")).toHaveText("Saved in this browser");

function copyOf(name) {
  const folder = test.info().outputPath("infra");
  cpSync(fixture(`sources/${name}`), folder, { recursive: true });
  execFileSync("git", ["init", "--quiet"], { cwd: folder });
  return folder;
}

async function openSetting(page, folder, name) {
  await dropFolder(page, folder);
  await page.locator(".choice").filter({ hasText: name }).click();
  await expect(field(page, "Design name")).toHaveValue(name);
}

async function switchTo(page, name) {
  const list = field(page, "Environment and setting");
  await list.selectOption(await list.locator("option").filter({ hasText: name }).getAttribute("value"));
  await expect(field(page, "Design name")).toHaveValue(name);
}

/** Applies the page's patch, and gives the paths that it changed. */
async function applyPatch(page, folder) {
  const before = filesIn(folder);
  execFileSync("git", ["apply"], { cwd: folder, input: await exported(page, "Patch") });
  return Object.entries(filesIn(folder)).filter(([path, text]) => text !== before[path]).map(([path]) => path).sort();
}

/** All that other pages of the same site could read. */
const storedText = (page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("scalewright"));
    const records = await result(database.transaction("designs").objectStore("designs").getAll());
    return JSON.stringify([records, { ...localStorage }, { ...sessionStorage }]);
  });

for (const [name, dev, prod] of [
  ["parity-terraform", "dev.tfvars", "prod.tfvars"],
  ["parity-bicep", "dev.bicepparam", "prod.bicepparam"],
  ["parity-arm", "parameters/dev.json", "parameters/prod.json"],
]) {
  test(`${name}: edits stay with their environments through a reload, and no secret is stored`, async ({ page }) => {
    const folder = copyOf(name);
    await openSetting(page, folder, "web-prod");
    await retype(cpuOut(page), "78", "Tab");
    await saved(page);
    await page.reload();
    await switchTo(page, "web-dev");
    await expect(cpuOut(page)).toHaveValue("70");
    await retype(cpuOut(page), "60", "Tab");
    await switchTo(page, "web-prod");
    await expect(cpuOut(page)).toHaveValue("78");
    expect(await applyPatch(page, folder)).toEqual([dev, prod]);
    expect(filesIn(folder)[dev]).toContain("60");
    expect(filesIn(folder)[prod]).toContain("78");
    const [design, stored] = [await exported(page, "Design file"), await storedText(page)];
    expect(stored).toContain("web-prod");
    expect((design + stored).toLowerCase()).not.toContain("planted");
  });
}

test("an edit of shared text is asked about, by field and by name", async ({ page }) => {
  const folder = copyOf("parity-terraform");
  await openSetting(page, folder, "web-prod");
  await retype(cpuIn(page), "20", "Tab");
  await tab(page, "Export");
  await expect(page.getByRole("tabpanel")).toContainText(/threshold.*dev.tfvars.*jobs-prod/);
  await expect(page.getByRole("button", { name: /^Download/ })).toHaveCount(0);
  await press(page, "Change them too");
  expect(await applyPatch(page, folder)).toEqual(["main.tf"]);
});

test("another tab asks for the files again, and keeps the edit", async ({ page, context }) => {
  const folder = copyOf("parity-terraform");
  await openSetting(page, folder, "web-prod");
  await retype(cpuOut(page), "78", "Tab");
  await saved(page);
  const other = await visit(await context.newPage());
  await tab(other, "Export");
  await expect(other.getByRole("tabpanel")).toContainText("Give them again");
  await other.getByLabel("Choose their folder").setInputFiles(folder);
  expect(await applyPatch(other, folder)).toEqual(["prod.tfvars"]);
});

test("the files are kept only by the checkbox, and forgotten with a click", async ({ page }) => {
  await openSetting(page, copyOf("parity-terraform"), "web-prod");
  await exported(page, "Design file");
  await page.getByLabel("Keep the files' text in it").check();
  await expect(page.getByRole("tabpanel")).toContainText("holds the whole text");
  const { name, bytes } = await download(page);
  expect(bytes.toString()).toContain("planted-in-prod");
  await openFiles(page, { name, mimeType: "application/json", buffer: bytes });
  await page.getByText(/kept with this design/).click();
  await press(page, "Forget the files");
  await expect(page.getByText(/kept with this design/)).toBeHidden();
  await expect.poll(() => storedText(page)).not.toContain("planted");
});

test("a module's folder can be dropped beside its caller", async ({ page }, info) => {
  const [caller, module] = [info.outputPath("infra"), info.outputPath("terraform-azurerm-autoscale")];
  mkdirSync(caller, { recursive: true });
  const call = 'module "shop" {\n  source = "example/autoscale/azurerm"\n  stage = "live"\n  token = "a"\n}\n';
  writeFileSync(join(caller, "shop.tf"), call);
  cpSync(fixture("sources/terraform-plain"), caller, { recursive: true });
  cpSync(fixture("sources/parity-terraform/main.tf"), join(module, "main.tf"));
  await dropFolder(page, caller);
  await expect(group(page, "Not read")).toContainText("module.shop");
  await dropFolder(page, module);
  await expect(group(page, "Not read")).toBeHidden();
  await switchTo(page, "web-live");
});

test("the chooser names a broken values file, with its line", async ({ page }) => {
  const folder = copyOf("parity-terraform");
  writeFileSync(join(folder, "prod.tfvars"), 'stage = "prod"\nmost = = 10\n');
  await dropFolder(page, folder);
  await expect(group(page.getByRole("dialog"), "Not read")).toContainText("prod.tfvars:2");
});

test("a picture, or a template that is cut short, is named", async ({ page }) => {
  const cutShort = readFileSync(fixture("sources/parity-arm/main.json")).subarray(0, 900);
  for (const [name, buffer] of [["chart.png", readFileSync(fixture("../../docs/pictures/patch.png"))], ["main.json", cutShort]]) {
    await openFiles(page, { name, mimeType: "application/octet-stream", buffer });
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText(name);
    await expect(page.getByRole("dialog").getByRole("alert")).not.toContainText("Line 1, column 1");
    await press(page, "Close");
  }
});

test("a value typed over a parameters file is in the patch, which Export opens on", async ({ page }) => {
  const folder = copyOf("parity-arm");
  await openSetting(page, folder, "web-prod");
  await retype(field(page, "Maximum"), "8", "Tab");
  await tab(page, "Export");
  await expect(page.getByRole("tabpanel").locator(".added").first()).toContainText("8");
  expect(await applyPatch(page, folder)).toEqual(["parameters/prod.json"]);
  await showSaved(page);
  await expect(group(page, "Saved designs")).toContainText("parameters/prod.json");
});

test("a name typed over a parameter becomes its value", async ({ page }) => {
  await openFiles(page, shared("azure/servicebus-docs-template.json"));
  await expect(field(page, "Resource name")).toHaveValue("‹serviceBusNamespaceName›");
  await retype(field(page, "Resource name"), "orders-live", "Enter");
  await expect(field(group(page, "serviceBusNamespaceName"), "Parameter value")).toHaveValue("orders-live");
  expect((await azure(page)).targetResourceUri).toContain("orders-live");
  expect(await exported(page, "Opened file")).not.toContain("orders-live");
  expect(JSON.parse(await exported(page, "Its parameters")).parameters.serviceBusNamespaceName.value).toBe("orders-live");
});

test("a folder with a local module can be an alternative", async ({ page }) => {
  await tab(page, "Alternatives");
  await page.getByLabel("Add from a folder").setInputFiles(fixture("sources/terraform-environments"));
  await page.locator(".choice").filter({ hasText: "orders-prod" }).click();
  await expect(group(page, "Scenarios")).toContainText("orders-prod");
});

test("a design that is deleted and restored stays one design", async ({ page }) => {
  await retype(field(page, "Design name"), "Mine", "Tab");
  await saved(page);
  await showSaved(page);
  await press(group(page, "Saved designs"), "Delete");
  await press(group(page, "Deleted designs"), "Restore");
  await press(page, "Close");
  await retype(field(page, "Design name"), "Still mine", "Tab");
  await saved(page);
  expect(await savedNames(page)).toEqual(["Still mine"]);
});

test("a tab says so when another has changed its design", async ({ page, context }) => {
  await retype(field(page, "Design name"), "Mine", "Tab");
  await saved(page);
  const other = await visit(await context.newPage());
  await retype(field(other, "Design name"), "Theirs", "Tab");
  await expect(page.locator(".status")).not.toHaveText("Saved in this browser");
});

test("an edit outlasts a reload at once, and a database that was closed", async ({ page }) => {
  await page.addInitScript(() => {
    const transaction = IDBDatabase.prototype.transaction;
    IDBDatabase.prototype.transaction = function (...rest) {
      window.database = this;
      return transaction.apply(this, rest);
    };
  });
  await field(page, "Design name").fill("At once");
  await page.reload();
  await expect(field(page, "Design name")).toHaveValue("At once");
  await page.evaluate(() => window.database.close());
  await field(page, "Design name").fill("After closing");
  await expect.poll(() => storedText(page)).toContain("After closing");
  await saved(page);
});
