import AxeBuilder from "@axe-core/playwright";
import { example, expect, field, group, menu, press, showCurves, tab, test, unfold, verdict } from "./page.js";

const TABS = ["Preview", "Schedule", "Activity", "Alternatives", "Export"];

async function expectAccessible(page, where) {
  const { violations } = await new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]).analyze();
  expect.soft(violations.flatMap((it) => it.nodes.slice(0, 3).map((node) => `${it.id}: ${node.html.slice(0, 160)} ${node.failureSummary}`)), where).toEqual([]);
}

for (const colorScheme of ["light", "dark"]) {
  for (const title of ["2 units at weekends", "Step bands on CPU"]) {
    test(`no WCAG 2.2 AA violation on any tab: ${title}, ${colorScheme}`, async ({ page }) => {
      test.slow();
      await page.emulateMedia({ colorScheme });
      await example(page, title);
      if (title.includes("Step")) await press(page, "+ Add scheduled task");
      await page.locator(".editor details.more").evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));
      await (title.includes("Step") ? showCurves(page) : unfold(page, "Assumptions"));
      for (const name of TABS) {
        await tab(page, name);
        if (name === "Alternatives") {
          await press(page, "Tune");
          await page.getByRole("radiogroup", { name: "Picks" }).waitFor({ timeout: 60_000 });
        }
        await expectAccessible(page, name);
      }
    });
  }

  test(`no WCAG 2.2 AA violation in any dialog, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await menu(page, "+ Add notification", "Webhook");
    for (const name of ["Files or a folder…", "Help", "Share", "Saved designs…", "Use my metrics"]) {
      await (name.endsWith("…") ? menu(page, "Open", name) : press(page, name));
      if (name === "Use my metrics") {
        await field(page, "Or paste cells from a spreadsheet").fill("time\tcpu\n03/02/2027 09:00\t50\n03/02/2027 09:05\t60");
        await press(page, "Day first");
        await expect(page.getByRole("dialog")).toContainText("3 Feb 2027 09:00");
      }
      await expectAccessible(page, name);
      await page.keyboard.press("Escape");
    }
  });

  test(`no WCAG 2.2 AA violation in a brief or a survey, ${colorScheme}`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await press(page, "New");
    await expect(verdict(page)).toHaveAttribute("aria-busy", "false", { timeout: 60_000 });
    await expectAccessible(page, "brief");
    await menu(page, "Open", "Survey an estate…");
    await group(page, "The script").waitFor();
    await expectAccessible(page, "collecting");
    await press(page, "Try a made-up estate");
    await expect(verdict(page)).toHaveAttribute("aria-busy", "false", { timeout: 120_000 });
    await expectAccessible(page, "survey");
  });
}

const clippedTables = (page) =>
  page.locator(".scroll").evaluateAll((tables) => tables.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.ariaLabel));

test("the run history fits beside the editor at 1024 px", async ({ page }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  await tab(page, "Activity");
  await expect(group(page, "Run history")).toContainText("ops@example.com");
  expect(await clippedTables(page)).toEqual([]);
});

test("nothing scrolls sideways at 390 px", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  for (const title of ["2 units at weekends", "Step bands on CPU", "A campaign, warmed up ahead"]) {
    await example(page, title);
    for (const name of TABS) {
      await tab(page, name);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), `${title}, ${name}`).toBe(390);
      expect.soft(await clippedTables(page), `${title}, ${name}`).toEqual([]);
    }
  }
});

test("every field has a line of help, and open and save have their shortcuts", async ({ page }) => {
  await expect(page.locator(".field:not([title])")).toHaveCount(0);
  await field(page, "Default size").focus();
  await expect(page.locator(".help")).toHaveText("Azure goes up to this when it cannot read a metric.");
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Control+s")]);
  expect(download.suggestedFilename()).toBe("service-bus-on-cpu-and-memory.scalewright.json");
  await page.keyboard.press("Control+o");
  await expect(page.getByRole("dialog", { name: "Open a policy" })).toBeVisible();
});

test("the focus stays in view when a button takes itself away", async ({ page }) => {
  const byKey = (name) => page.getByRole("button", { name, exact: true }).first().press("Enter");
  await page.getByText("Open", { exact: true }).press("Enter");
  await byKey("Scale set on CPU");
  await expect(page.getByText("Open", { exact: true })).toBeFocused();
  await menu(page, "+ Add notification", "E-mail address");
  await byKey("Remove this address");
  await expect(page.locator(".editor :focus")).toBeVisible();
});
