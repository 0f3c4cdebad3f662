// Links and saved designs: what arrives is what was sent, secrets stay behind, and no work is dropped.
import { download, example, expect, field, fill, group, history, menu, press, rename, savedNames, showSaved, tab, test, visit } from "./page.js";

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

async function link(page) {
  await press(page, "Share");
  const address = await field(page, "Link").inputValue();
  await press(page.getByRole("dialog"), "Close");
  return address;
}

test("a link opens through what e-mail does to it, and a cut one says so", async ({ page, context }) => {
  await rename(page, "Sent");
  const address = await link(page);
  expect(address).toContain("#v3.");
  const other = await context.newPage();
  for (const mangled of [`${address}).`, `${address}?utm_source=mail`, address.replace(/(#.{40})/, "$1%0D%0A")]) {
    await other.goto("about:blank");
    await visit(other, mangled);
    await expect(other.locator(".banner:visible")).toHaveCount(0);
    await expect(other.locator(".status")).toHaveText("");
    await expect(field(other, "Design name")).toHaveValue("Sent");
  }
  await other.goto("about:blank");
  await visit(other, "./#v1");
  await expect(other.getByText("cut short")).toBeVisible();
});

test("webhooks stay out of the file, the clipboard and Activity, and the receiver is told", async ({ page, context }) => {
  await menu(page, "+ Add notification", "Webhook");
  await fill(page, { "Webhook address": "https://hooks.example.com?token=s3cret" });
  expect(await history(page)).toContain("webhook to hooks.example.com");
  expect(await history(page)).not.toContain("s3cret");
  await press(page, "Share");
  expect((await download(page.getByRole("dialog"))).bytes.toString()).not.toContain("s3cret");
  const without = await field(page, "Link").inputValue();
  await page.getByLabel("Include webhooks").check();
  expect((await download(page.getByRole("dialog"))).bytes.toString()).toContain("s3cret");
  await expect.poll(() => clipboard(page)).not.toBe(without);
  await page.getByLabel("Include webhooks").uncheck();
  await expect.poll(() => clipboard(page)).toBe(without);
  const receiver = await visit(await context.newPage(), without);
  await expect(receiver.getByText("1 webhook was left out").first()).toBeVisible();
  await tab(receiver, "Export");
  await expect(receiver.getByRole("tabpanel")).toContainText("1 webhook was left out");
});

test("Back returns to the design that was open, and copies are told apart", async ({ page }) => {
  await rename(page, "Orders");
  const address = await link(page);
  await fill(page, { Maximum: "8" });
  await page.evaluate((address) => void (location.href = address), address);
  await expect(field(page, "Maximum")).toHaveValue("16");
  await page.goBack();
  await expect(field(page, "Maximum")).toHaveValue("8");
  await fill(page, { Maximum: "4" });
  await expect(page.locator(".status")).toHaveText("Saved in this browser");
  await page.reload();
  await expect(field(page, "Maximum")).toHaveValue("4");
  expect(await savedNames(page)).toEqual(["Orders", "Orders (2)"]);
});

test("a design without a name can be opened", async ({ page }) => {
  await rename(page, "");
  await example(page, "Target tracking");
  await showSaved(page);
  await press(page, "Untitled");
  await expect(field(page, "Resource name")).toHaveValue("orders-prod");
});

test("a deleted design can be restored, and a double click does not delete it for good", async ({ page }) => {
  await rename(page, "Precious");
  await example(page, "Target tracking");
  await showSaved(page);
  await page.getByRole("button", { name: "Delete", exact: true }).dblclick();
  await page.reload();
  await showSaved(page);
  await press(group(page, "Deleted designs"), "Restore");
  await press(page, "Precious");
  await expect(field(page, "Design name")).toHaveValue("Precious");
});

test("a design that could not be saved is kept, and is saved once saving works", async ({ page }) => {
  await page.evaluate(() => {
    window.workingPut = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function () { this.transaction.abort(); };
  });
  await fill(page, { "Design name": "Unsaved" });
  const banner = page.getByText("This browser is not saving your work");
  await expect(banner).toBeVisible();
  await example(page, "Target tracking");
  await expect(banner).toBeVisible();
  expect(await savedNames(page)).toEqual(["Unsaved"]);
  await press(page.getByRole("dialog"), "Close");
  await page.evaluate(() => void (IDBObjectStore.prototype.put = window.workingPut));
  await rename(page, "Saved");
  await expect(banner).toHaveCount(0);
  await page.reload();
  expect(await savedNames(page)).toEqual(["Saved", "Unsaved"]);
});
