// From an empty page to a policy that passes, by way of the brief.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { azure, cpuIn, expect, exported, field, fill, fixture, group, press, retype, test, verdict } from "./page.js";

const COMMAND = fixture("../../target/debug/scalewright");

const answered = (page) => expect(verdict(page)).toHaveAttribute("aria-busy", "false", { timeout: 60_000 });
const passes = (page) => expect(verdict(page).getByRole("img", { name: "Passes" })).toBeVisible();

test.slow();

test("a Service Bus policy with a sale day, in ten steps", async ({ page }) => {
  await press(page, "New");
  await fill(page, { "Resource name": "shop-bus", "Base load": "800", "Peak load": "5,400", "One unit serves": "2,000" });
  await press(page, "+ Event");
  await fill(page, { "Start of the event": "26 Nov", Factor: "3" });
  await answered(page);
  await press(page, "Use this design");
  await passes(page);

  const { profiles, targetResourceUri } = await azure(page);
  expect(targetResourceUri).toContain("shop-bus");
  const sale = profiles.find((profile) => profile.fixedDate);
  expect([sale.fixedDate.start <= "2027-11-26T00:00:01", sale.fixedDate.end >= "2027-11-26T23:59"]).toEqual([true, true]);
  // Three times 5,400 takes 8.1 units of 2,000, and the next size after 8 is 16.
  expect(sale.capacity.maximum).toBe("16");
});

test("the consumers of a queue, in eight steps", async ({ page }) => {
  await press(page, "New");
  await press(page, "Consumers of a queue");
  await fill(page, { Queue: "shop-bus/invoices", "Base load": "500", "Peak load": "6,000", "One unit serves": "1,000" });
  await answered(page);
  await press(page, "Use this design");
  await passes(page);
  await expect(page.locator(".totals")).toContainText("longest wait");

  const { profiles } = await azure(page);
  expect(profiles[0].rules[0].metricTrigger.metricResourceUri).toMatch(/shop-bus.*invoices/);
  expect(Math.max(...profiles.map((profile) => Number(profile.capacity.maximum)))).toBeGreaterThanOrEqual(7);
});

test("the command line gives the same policy as the page", async ({ page }, info) => {
  if (!existsSync(COMMAND)) console.error(`SKIPPED ${info.title}: the command line is not built`);
  test.skip(!existsSync(COMMAND));
  await press(page, "New");
  await fill(page, { "Base load": "800", "Peak load": "5400", "One unit serves": "2000" });
  await answered(page);
  await press(page, "Use this design");
  const options = "--now 2027-01-01 --for service-bus --load business-week --low 800 --peak 5400 --unit-serves 2000".split(" ");
  execFileSync(COMMAND, ["design", ...options, "--out", info.outputPath("design.json")]);
  const template = JSON.parse(execFileSync(COMMAND, ["export", info.outputPath("design.json"), "--to", "arm"], { stdio: "pipe" }));
  expect((await azure(page)).profiles).toEqual(template.resources.at(-1).properties.profiles);
});

test("a brief that cannot be met says what stands in the way, in its own numbers", async ({ page }) => {
  await press(page, "New");
  await fill(page, { "Peak load": "40,000", "One unit serves": "1,000" });
  await answered(page);
  await expect(verdict(page)).toContainText(/needs 5\d units with 25% headroom.*at most 16.*Take 4 partitions/s);
});

test("a brief that is cancelled leaves the edits that were made by hand", async ({ page }) => {
  await retype(field(cpuIn(page), "Threshold"), "21", "Tab");
  await press(page, "New");
  await fill(page, { "Peak load": "3,000" });
  await press(page, "Cancel");
  await expect(field(cpuIn(page), "Threshold")).toHaveValue("21");
  await expect(group(page, "Workload")).toBeVisible();
  expect(JSON.parse(await exported(page, "Design file")).load.peak).toBeCloseTo(4.8);
});
