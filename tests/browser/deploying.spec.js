// Export says what a deployment will do, and adds to it only what is ticked.
import { download, example, expect, exported, finding, fixture, group, openFiles, press, tab, test } from "./page.js";
import { readFileSync } from "node:fs";

const types = async (page) => JSON.parse((await download(page)).bytes).resources.map((resource) => resource.type.split("/").at(-1));

test("alerts and the namespace come with their checkboxes", async ({ page }) => {
  await exported(page, "ARM template");
  await expect(group(page, "When deployed")).toContainText("overwrites one of that name");
  expect(await types(page)).toEqual(["autoscalesettings"]);
  await page.getByLabel("Add alerts").check();
  await page.getByLabel("Create the namespace too").check();
  await expect(group(page, "When deployed")).toContainText("createNamespace=true");
  expect(await types(page)).toEqual(["namespaces", "autoscalesettings", "metricAlerts", "metricAlerts", "activityLogAlerts"]);
  expect(await exported(page, "Portal JSON")).not.toContain("Alerts");
  await example(page, "Scale set on CPU");
  expect(await exported(page, "Bicep")).not.toContain("maximumAlert");
  await page.getByLabel("Add alerts").check();
  await expect(page.locator(".code")).toContainText("maximumAlert");
});

test("the fix for sizes that an apply puts back is a patch", async ({ page }) => {
  const text = readFileSync(fixture("sources/alicloud-guarded/main.tf"), "utf8").replace("[desired_capacity, min_size]", "[tags]");
  await openFiles(page, { name: "main.tf", mimeType: "text/plain", buffer: Buffer.from(text) });
  await press(finding(page, "apply-resets-size"), "Add ignore_changes");
  await tab(page, "Export");
  await expect(group(page, "Exported text").locator(".added")).toContainText("[tags, desired_capacity, min_size]");
  expect(await exported(page, "Console sheet")).toContain("Create Event-triggered Task");
});
