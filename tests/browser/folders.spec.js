// A folder of Terraform goes in, and a patch that git takes comes out.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { download, dropFolder, expect, field, filesIn, fill, fixture, group, openFiles, press, retype, showOpening, tab, test, unfold } from "./page.js";

const cpuOut = (page) => field(group(page, "Scale out on CPU"), "Threshold");

test("a dropped folder with two environments gives a patch that git applies", async ({ page }, info) => {
  const folder = info.outputPath("infra");
  cpSync(fixture("sources/terraform-environments"), folder, { recursive: true });
  const before = filesIn(folder);
  await dropFolder(page, folder);
  await page.getByRole("button", { name: /orders-prod.*modules\/autoscale\/main.tf/ }).click();
  await expect(group(page, "Files")).toContainText("Read from prod.tfvars");
  await retype(cpuOut(page), "65");
  await expect(page.locator(".help")).toContainText("prod.tfvars:3");

  await field(page, "Environment and setting").selectOption("0");
  await expect(cpuOut(page)).toHaveValue("75");
  await field(page, "Environment and setting").selectOption("1");
  await expect(cpuOut(page)).toHaveValue("65");

  await expect(page.locator(".status")).toHaveText("Saved in this browser");
  await page.reload();
  await tab(page, "Export");
  await expect(group(page, "Exported text").locator(".added")).toHaveText(/cpu_high += 65/);
  execFileSync("git", ["init", "--quiet"], { cwd: folder });
  execFileSync("git", ["apply"], { cwd: folder, input: (await download(page)).bytes });
  expect(filesIn(folder)).toEqual({ ...before, "prod.tfvars": before["prod.tfvars"].replace("70", "65") });
});

test("a picked folder offers each environment", async ({ page }) => {
  await showOpening(page);
  await page.getByLabel("Choose a folder").setInputFiles(fixture("sources/bicep-environments"));
  await expect(page.locator(".choice")).toHaveText([/orders-dev.*dev.parameters.json/, /orders-prod.*prod.bicepparam/]);
});

test("a module that is opened alone asks for what it lacks", async ({ page }) => {
  await openFiles(page, fixture("sources/bicep-environments/main.bicep"), fixture("sources/bicep-environments/prod.bicepparam"));
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("modules/autoscale.bicep");
  await press(page, "Close");
  await openFiles(page, fixture("sources/terraform-environments/modules/autoscale/main.tf"));
  await retype(field(group(page, "maximum"), "Parameter value"), "8", "Enter");
  await expect(page.getByText("Applying maximum")).toBeHidden();
  await retype(field(group(page, "rules"), "Parameter value"), '[{ direction = "Increase", threshold = 61 }]', "Enter");
  await expect(cpuOut(page)).toHaveValue("61");
});

test("a variable that a values file gives shows that value, and goes with its files", async ({ page }) => {
  await openFiles(page, fixture("sources/terraform-environments/modules/autoscale/main.tf"));
  const maximum = field(group(page, "maximum"), "Parameter value");
  await expect(maximum).toHaveValue("");
  await openFiles(page, { name: "prod.tfvars", mimeType: "text/plain", buffer: Buffer.from("maximum = 8\n") });
  await expect(maximum).toHaveValue("8");
  await openFiles(page, fixture("editing/missing-parameter.json"));
  await expect(group(page, "outAt")).toBeVisible();
  await expect(maximum).toHaveCount(0);
});

test("a second file is an alternative, after a reload and in the review document too", async ({ page }) => {
  await openFiles(page, fixture("sources/terraform-plain/main.tf"));
  await expect(page.getByRole("dialog")).toBeHidden();
  await fill(group(page, "Scale out on CPU"), { Threshold: "55" });
  await tab(page, "Alternatives");
  await page.getByLabel("Add from files").setInputFiles(fixture("sources/bicep-plain/main.bicep"));
  await unfold(page, "from this policy");
  await expect(group(page, "Changed fields")).toContainText(/threshold\s*above 70%\s*above 55%/);
  await expect(page.locator(".status")).toHaveText("Saved in this browser");
  await page.reload();
  await tab(page, "Export");
  await press(group(page, "Format"), "Review document");
  expect((await download(page)).bytes.toString()).toContain("<td>above 70%</td><td>above 55%</td>");
});
