// The worker's change to a design may arrive while the user is at the next thing. Neither is lost.
import { azure, expect, field, fixture, group, holdWork, openFiles, press, retype, settled, test } from "./page.js";

const parameter = (page, name) => group(page, name).getByLabel("Parameter value");
const thresholds = async (page) => (await azure(page)).profiles[0].rules.map((rule) => rule.metricTrigger.threshold);

/** Opens a template, and gives it a value for each of its thresholds: out at 70, in at 25. */
async function openWithValues(page) {
  await openFiles(page, fixture("editing/two-missing-parameters.json"));
  for (const [name, value] of [["outAt", "70"], ["inAt", "25"]]) {
    await retype(parameter(page, name), value, "Enter");
    await expect(page.getByText(`Applying ${name}`)).toBeHidden();
  }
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
  await expect(page.getByText("Applying inAt")).toBeHidden();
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
