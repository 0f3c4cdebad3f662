// A template's parameters fill their fields and touch nothing else, and its file comes back as it was.
import { readFileSync } from "node:fs";
import { azure, download, expect, field, fill, fixture, group, openFiles, parametersFile, paste, press, retype, tab, test } from "./page.js";

const parameter = (page, name) => group(page, name).or(page.getByRole("form", { name })).getByLabel("Parameter value");
const thresholds = (setting) => setting.profiles.map((profile) => profile.rules.map((rule) => rule.metricTrigger.threshold));
const template = () => JSON.parse(readFileSync(fixture("editing/missing-parameter.json"), "utf8"));

test("a parameter fills its field in every copy, and keeps other edits", async ({ page }) => {
  await openFiles(page, fixture("editing/missing-parameter.json"));
  await press(page, "+ Add condition");
  await fill(page, { Partitions: "2 partitions" });
  await retype(parameter(page, "outAt"), "75", "Enter");
  expect(thresholds(await azure(page))).toEqual([[75, 25], [75, 25]]);
  await expect(field(page, "Partitions")).toHaveValue("2 partitions");
  await retype(parameter(page, "outAt"), "80", "Tab");
  expect(thresholds(await azure(page))).toEqual([[80, 25], [80, 25]]);
});

test("a parameters file keeps typed values and edits, and one that gives nothing is refused", async ({ page }) => {
  await openFiles(page, fixture("editing/two-missing-parameters.json"));
  await retype(parameter(page, "inAt"), "20");
  await retype(parameter(page, "outAt"), "75", "Enter");
  await expect(parameter(page, "inAt")).toHaveValue("20");
  await openFiles(page, parametersFile({ other: 1 }));
  await expect(page.getByRole("dialog")).toContainText("gives no value that these files declare");
  await press(page, "Close");
  await openFiles(page, parametersFile({ outAt: 85 }));
  await expect(parameter(page, "outAt")).toHaveValue("85");
  expect(thresholds(await azure(page))).toEqual([[85, 20]]);
  await retype(field(page, "Threshold").first(), "66", "Tab");
  await openFiles(page, parametersFile({ outAt: 90, inAt: 30 }));
  await expect(page.getByText("keeps the value that you gave it")).toBeVisible();
  expect(thresholds(await azure(page))).toEqual([[66, 30]]);
});

test("a value that the template does not allow is refused", async ({ page }) => {
  const limited = template();
  limited.parameters.outAt.allowedValues = [60, 70];
  await paste(page, JSON.stringify(limited));
  await retype(parameter(page, "outAt"), "75", "Enter");
  await expect(group(page, "outAt").getByRole("alert")).toContainText("60 or 70");
  await retype(parameter(page, "outAt"), "70", "Enter");
  expect(thresholds(await azure(page))).toEqual([[70, 25]]);
});

test("a value that only a deployment knows is typed once for the default and its companion", async ({ page }) => {
  await openFiles(page, fixture("editing/deployment-threshold.json"));
  await expect(field(page, "Design name")).toHaveValue("as1");
  await retype(field(group(page, "Default"), "Threshold").first(), "75", "Tab");
  expect(thresholds(await azure(page))).toEqual([[75, 25], [], [75, 25]]);
});

test("a file keeps its name and its bytes, or is not written back", async ({ page }) => {
  const buffer = Buffer.from(`\ufeff${JSON.stringify(template(), null, 2)}`, "utf16le");
  await openFiles(page, { name: "prod.autoscale.json", mimeType: "application/json", buffer });
  await tab(page, "Export");
  expect(await download(page)).toEqual({ name: "prod.autoscale.json", bytes: buffer });
  await openFiles(page, fixture("editing/windows-1252.json"));
  await expect(page.getByRole("tabpanel")).toContainText("Save it as UTF-8");
  await expect(page.getByRole("tabpanel")).not.toContainText("byte for byte");
});
