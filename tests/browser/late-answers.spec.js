// The worker's change to a design may arrive while the user is at the next thing. Neither is lost,
// and things happen in the order in which they were asked for.
import { readFileSync } from "node:fs";
import {
  azure, example, expect, field, fixture, group, holdWork, jsonFile, openFiles, parametersFile, press, retype, settled, showSaved, tab, test, visit,
} from "./page.js";

const parameter = (page, name) => group(page, name).getByLabel("Parameter value");
const thresholds = async (page) => (await azure(page)).profiles[0].rules.map((rule) => rule.metricTrigger.threshold);

/** Opens a template, and gives it a value for each of its thresholds: out at 70, in at 25. */
async function openWithValues(page) {
  await openFiles(page, fixture("editing/two-missing-parameters.json"));
  for (const [name, value] of [["outAt", "70"], ["inAt", "25"]]) {
    await retype(parameter(page, name), value, "Enter");
  }
  await expect(page.getByText(/^Applying/)).toHaveCount(0);
  await settled(page);
}

/** Sets `inAt` to 20, and lets that arrive only after `meanwhile`. */
async function giveLate(page, meanwhile) {
  await openWithValues(page);
  const release = await holdWork(page);
  await retype(parameter(page, "inAt"), "20", "Enter");
  await expect(page.getByText("Applying inAt")).toBeVisible();
  await meanwhile();
  await release();
  await expect(page.getByText(/^(Applying|Opening).*…/)).toHaveCount(0);
}

test("a parameter that is half typed goes on, and each value is an undo step", async ({ page }) => {
  await giveLate(page, () => retype(parameter(page, "outAt"), "8"));
  await page.keyboard.type("5");
  await expect(field(page, "Threshold").first()).toHaveValue("85");
  await expect(field(page, "Threshold").last()).toHaveValue("20");
  await page.keyboard.press("Enter");
  expect(await thresholds(page)).toEqual([85, 20]);
  await press(page, "Undo");
  expect(await thresholds(page)).toEqual([70, 20]);
  await press(page, "Undo");
  expect(await thresholds(page)).toEqual([70, 25]);
});

for (const key of ["Escape", "Control+z"]) {
  test(`${key} takes back the parameter that is being typed, and nothing else`, async ({ page }) => {
    await giveLate(page, () => retype(parameter(page, "outAt"), "85"));
    await expect(field(page, "Threshold").first()).toHaveValue("85");
    await page.keyboard.press(key);
    expect(await thresholds(page)).toEqual([70, 20]);
  });
}

test("a field of the policy keeps the text that is half typed", async ({ page }) => {
  await giveLate(page, () => retype(field(page, "Cooldown").first(), "2"));
  await page.keyboard.type("0 min");
  await page.keyboard.press("Tab");
  const [out, into] = (await azure(page)).profiles[0].rules;
  expect([out.scaleAction.cooldown, into.metricTrigger.threshold]).toEqual(["PT20M", 20]);
});

test("text that is refused leaves the value that arrived, and not the one before it", async ({ page }) => {
  await giveLate(page, () => retype(field(page, "Threshold").last(), "3"));
  await page.keyboard.type("x");
  await page.keyboard.press("Tab");
  await expect(page.getByText("“3x” was not taken")).toBeVisible();
  expect(await thresholds(page)).toEqual([70, 20]);
});

test("a line that the keys are moving stays where they put it", async ({ page }) => {
  const line = page.getByRole("slider", { name: "Scale-out line on CPU", exact: true });
  await giveLate(page, () => line.press("Shift+ArrowUp"));
  await page.keyboard.press("ArrowUp");
  expect(await thresholds(page)).toEqual([76, 20]);
  await press(page, "Undo");
  expect(await thresholds(page)).toEqual([70, 20]);
});

test("a field shows what was entered until it has arrived, so further keys add to that", async ({ page }) => {
  await giveLate(page, async () => {
    await retype(parameter(page, "outAt"), "8", "Enter");
    await expect(parameter(page, "inAt")).toHaveValue("20");
    await page.keyboard.type("5");
    await page.keyboard.press("Enter");
  });
  expect(await thresholds(page)).toEqual([85, 20]);
});

test("Undo takes back the value that has not arrived, and not the edit before it", async ({ page }) => {
  await giveLate(page, () => page.keyboard.press("Control+z"));
  expect(await thresholds(page)).toEqual([70, 25]);
  await expect(parameter(page, "inAt")).toHaveValue("25");
});

test("Undo after a refused value takes back only the refusal", async ({ page }) => {
  await openWithValues(page);
  await retype(parameter(page, "outAt"), "high", "Enter");
  await expect(group(page, "outAt").getByRole("alert")).toContainText("“high” was not taken");
  await page.keyboard.press("Control+z");
  await expect(group(page, "outAt").getByRole("alert")).toHaveCount(0);
  expect(await thresholds(page)).toEqual([70, 25]);
});

test("a value that is typed after a values file was given counts", async ({ page }) => {
  await giveLate(page, async () => {
    await openFiles(page, parametersFile({ outAt: 55 }));
    await expect(page.getByRole("dialog").getByText("Opening…")).toBeVisible();
    await press(page, "Close");
    await retype(parameter(page, "outAt"), "80", "Enter");
  });
  expect(await thresholds(page)).toEqual([80, 20]);
});

test("a values file that arrives leaves a later dialog open, whose link holds every value", async ({ page, context }) => {
  await giveLate(page, async () => {
    await openFiles(page, parametersFile({ outAt: 55 }));
    await expect(page.getByRole("dialog").getByText("Opening…")).toBeVisible();
    await press(page, "Close");
    await press(page, "Share");
  });
  const visitor = await visit(await context.newPage(), await field(page, "Link").inputValue());
  expect(await thresholds(visitor)).toEqual([55, 20]);
});

test("a design gets its value before another is opened", async ({ page }) => {
  await giveLate(page, () => example(page, "Target tracking"));
  await expect(group(page, "inAt")).toHaveCount(0);
  await showSaved(page);
  await group(page, "Saved designs").locator("td:first-child button").click();
  await expect(group(page, "inAt")).toBeVisible();
  expect(await thresholds(page)).toEqual([70, 20]);
});

test("until a value has arrived the design is not called saved, leaving asks first, and a download waits", async ({ page }) => {
  const saving = page.waitForEvent("download");
  const asksFirst = () => page.evaluate(() => !window.dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await giveLate(page, async () => {
    await expect(page.locator(".status")).toHaveText("Saving…");
    expect(await asksFirst()).toBe(true);
    await page.keyboard.press("Control+s");
  });
  const design = JSON.parse(readFileSync(await (await saving).path(), "utf8"));
  expect(design.policy.azure.profiles[0].rules.map((rule) => rule.threshold)).toEqual([70, 20]);
  expect(await asksFirst()).toBe(false);
});

test("a second file does not cancel the first", async ({ page }) => {
  const template = JSON.parse(readFileSync(fixture("editing/missing-parameter.json"), "utf8"));
  await giveLate(page, async () => {
    await tab(page, "Alternatives");
    for (const [index, name] of ["early", "late"].entries()) {
      template.resources[0].name = name;
      template.parameters.outAt.defaultValue = 60 + index;
      await page.getByLabel("Add from files").setInputFiles(jsonFile(`${name}.json`, template));
      await expect(page.getByText("Opening the alternative")).toHaveCount(index + 1);
    }
  });
  const names = await page.getByLabel("Name of the alternative").evaluateAll((fields) => fields.map((own) => own.value));
  expect(names).toEqual(["early", "late"]);
});
