// From the page's script, run against a stand-in for `az`, to a patch. `tests/validators/estates.py` plants the problems.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { dropFolder, example, expect, exported, field, filesIn, fixture, group, menu, press, retype, test, verdict } from "./page.js";

const rows = (page) => group(page, "Settings").locator("tbody tr");
const row = (page, name) => rows(page).filter({ has: page.getByRole("button", { name, exact: true }) });
const whole = (page) => expect(verdict(page)).toHaveAttribute("aria-busy", "false", { timeout: 150_000 });

test.setTimeout(400_000);

test("the script's archive and a repository show the planted problems, and one leaves as a patch", async ({ page }, info) => {
  const python = process.env.SCALEWRIGHT_PYTHON;
  if (!python) console.error(`SKIPPED ${info.title}: SCALEWRIGHT_PYTHON is not set`);
  test.skip(!python);
  const [shell, repository] = [info.outputPath("shell"), info.outputPath("infra")];
  mkdirSync(shell, { recursive: true });
  cpSync(fixture("sources/estate-azure"), repository, { recursive: true });
  await menu(page, "Open", "Survey an estate…");
  execFileSync(fixture("../validators/collect"), ["azure", python], { cwd: shell, input: await group(page, "The script").innerText(), stdio: "pipe" });

  await dropFolder(page, join(shell, readdirSync(shell).find((name) => name.endsWith(".zip"))));
  await expect(rows(page)).toHaveCount(6);
  await dropFolder(page, repository);
  await expect(row(page, "drifted")).toContainText("4 in production and 2 in the code");
  await whole(page);
  await expect(verdict(page)).toContainText("1 of 6 settings ran short of capacity");
  await expect(rows(page).first()).toContainText(/stuck.*At its maximum of 4/s);
  await expect(row(page, "sticky")).toContainText(/has not scaled in.*unconfirmed/s);
  await expect(row(page, "off")).toContainText("switched off");
  await expect(row(page, "secret")).toContainText("AuthorizationFailed");
  await expect(row(page, "secret")).not.toContainText("$");

  await press(page, "drifted");
  await expect(field(page, "Minimum")).toHaveValue("4", { timeout: 60_000 });
  const before = filesIn(repository);
  execFileSync("git", ["init", "--quiet"], { cwd: repository });
  execFileSync("git", ["apply"], { cwd: repository, input: await exported(page, "Patch") });
  expect(filesIn(repository)).toEqual({ ...before, "prod.tfvars": "minimum = 4\n" });
});

test("the made-up estate is sorted, filtered and saved, and a row keeps its edits", async ({ page }) => {
  await example(page, "A made-up estate");
  await expect(rows(page)).toHaveCount(7, { timeout: 60_000 });
  await whole(page);
  await expect(verdict(page)).toContainText("This estate is made up.");
  await press(page, "Setting");
  const names = await rows(page).locator(".headline").allInnerTexts();
  expect(names).toEqual(names.toSorted());
  await press(page, "Differ from the code 1");
  await expect(rows(page)).toHaveText([/search-api/]);

  await press(page, "search-api");
  await expect(field(page, "Minimum")).toHaveValue("4", { timeout: 60_000 });
  await retype(field(page, "Maximum"), "9", "Tab");
  await press(page, "‹ Survey");
  await expect(row(page, "search-api")).toContainText("edited");
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "CSV")]);
  expect(readFileSync(await file.path(), "utf8").match(/^[a-z-]+,\/subscriptions/gm)).toHaveLength(7);
  await press(page, "search-api");
  await expect(field(page, "Maximum")).toHaveValue("9");
});
