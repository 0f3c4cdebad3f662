// Six jobs from an architect's real work, each from an empty browser profile.
import { readFileSync } from "node:fs";
import {
  drag, emptyPolicy, example, expect, exported, field, fill, finding, group, history, holdSteady, menu, openFiles, paste, press, shared, showCurves, tab, test, unfold,
} from "./page.js";

const PLAN = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Web/serverfarms/web";

function portalJson() {
  const rule = (metricName, operator, threshold, direction) => ({
    metricTrigger: { metricName, metricResourceUri: PLAN, timeGrain: "PT1M", statistic: "Average", timeWindow: "PT10M", timeAggregation: "Average", operator, threshold },
    scaleAction: { direction, type: "ChangeCount", value: "1", cooldown: "PT15M" },
  });
  const rules = [
    rule("CpuPercentage", "GreaterThan", 70, "Increase"),
    rule("MemoryPercentage", "GreaterThan", 80, "Increase"),
    rule("CpuPercentage", "LessThan", 30, "Decrease"),
    rule("MemoryPercentage", "LessThan", 60, "Decrease"),
  ];
  const profiles = [{ name: "Default", capacity: { minimum: "2", maximum: "10", default: "2" }, rules }];
  return JSON.stringify({ location: "westeurope", tags: {}, properties: { name: "web", enabled: true, targetResourceUri: PLAN, profiles } }, null, 4);
}

const lastCondition = (page) => page.locator(".card:has([aria-label='Condition name'])").last();

test("1: explain the bill", async ({ page }) => {
  await paste(page, portalJson());
  await expect(field(page, "Resource name")).toHaveValue("web");
  await fill(page, { Price: "0.20", "Peak load": "4" });
  await expect(finding(page, "flapping")).toContainText(/3 to 2 at 53\.3%.*\$146 a month/);
  await showCurves(page);
  await holdSteady(page, "CPU", "8");
  await holdSteady(page, "Memory", "58");
  await fill(page, { "Size at the start": "6" });
  expect(await history(page)).toMatch(/held at 3.*at 2, memory would be 87%/);
  await fill(group(page, "Scale out on memory"), { Threshold: "90" });
  await expect(group(page, "Run history")).toContainText("3 → 2");
  expect(await exported(page, "Opened file")).toBe(portalJson().replace('"threshold": 80', '"threshold": 90'));
  await expect(page.locator(".diff .added")).toHaveText(/"threshold": 90/);
});

test("2: design Service Bus from nothing", async ({ page }) => {
  await emptyPolicy(page, "Service Bus namespace");
  await press(page, "+ Add scale-out rule");
  await press(page, "+ Add scale-in rule");
  await press(finding(page, "no-memory-rule"), "Add memory rules");
  await press(page, "+ Add condition");
  await fill(lastCondition(page), { "End time": "20:00", "Time zone": "istanbul", Maximum: "16", "Default size": "4", Minimum: "4" });
  // 60 hours at 4 units and 108 at 1 make a floor of 348 unit-hours.
  await tab(page, "Schedule");
  await expect(field(page, "Hours this week")).toHaveText("Default 108 hWorking hours 60 h");
  await tab(page, "Preview");
  await fill(page, { "Peak load": "7" });
  await page.locator(".totals .figure").first().click();
  await expect(page.locator(".trace")).toContainText("each clock hour billed at its highest size");

  await showCurves(page);
  await holdSteady(page, "Memory", "35");
  const run = await history(page);
  expect(run).toContain("scale-in needs every rule: average memory over 30 min was 35%");
  expect(run.match(/▼.*/g).every((line) => /→ 4\s+The maximum of “Default” is 4/.test(line))).toBe(true);
  const { profiles } = JSON.parse(await exported(page, "ARM template")).resources.at(-1).properties;
  expect(profiles.map((it) => [it.name, it.recurrence.schedule.hours, it.recurrence.schedule.timeZone, it.rules.length])).toEqual([
    ['{"name":"Default","for":"Working hours"}', [20], "Turkey Standard Time", 4],
    ["Working hours", [8], "Turkey Standard Time", 4],
  ]);

  // A quiet Saturday from 09:00 on the file's clock. A 30-minute window and 5 of lag put the scale-in at 09:35. CPU jumps at 09:45.
  const sample = (minute) => `${new Date(Date.UTC(2027, 0, 9, 9, minute)).toISOString()},${minute < 45 ? 10 : 100},10`;
  await tab(page, "Preview");
  await press(page, "Use my metrics");
  await field(page, "Or paste cells from a spreadsheet").fill(["time,NamespaceCpuUsage,NamespaceMemoryUsage", ...Array.from({ length: 120 }, (_, minute) => sample(minute))].join("\n"));
  await fill(page, { "What is known about the capacity": "nothing: replay it as it was" });
  await press(page, "Use these metrics");
  await fill(page, { "Size at the start": "4" });
  // Four of the window's five samples must be high: 09:49 and the lag. The scale-in's own cooldown lasts until 10:20.
  expect(await history(page)).toMatch(/09:35\s+▼ 4 → 2[^]*09:54\s+▲ 2 → 4/);
  await tab(page, "Preview");
  await unfold(page, "Assumptions");
  await fill(page, { "cooldown-owner": "the last fired rule's" });
  expect(await history(page)).toMatch(/09:35\s+▼ 4 → 2[^]*10:20\s+▲ 2 → 4/);
});

test("3: office hours, daylight saving and a sale", async ({ page }) => {
  await example(page, "App Service plan on CPU");
  await fill(page, { Maximum: "8" });
  await press(page, "+ Add condition");
  await fill(lastCondition(page), { "Start time": "7:30", "End time": "19:00", "Time zone": "berlin", Maximum: "20", "Default size": "6", Minimum: "6" });
  await press(page, "+ Add condition");
  await fill(lastCondition(page), { "Condition name": "Sale", "Kind of schedule": "Run between dates", "Start date": "2027-11-26 00:00", "End date": "2027-11-29 23:59" });
  await fill(lastCondition(page), { Maximum: "30", "Default size": "15", Minimum: "15" });
  await tab(page, "Schedule");
  await press(page, "Next clock change");
  await expect(group(page, "Sun 28 Mar")).toContainText("Berlin moves forward");
  await expect(group(page, "Each schedule in each time zone")).toContainText("Mon–Fri 06:30–18:00from 28 March: Mon–Fri 05:30–17:00");
  await press(page, "Next fixed date");
  await expect(group(page, "Fri 26 Nov")).toHaveText("Sale · 15–30");
  await expect(finding(page, "schedule-cuts-capacity").first()).toBeVisible();
  expect(await exported(page, "ARM template")).toContain('\\"for\\":\\"Working hours\\"');
});

test("4: review a colleague's template", async ({ page }) => {
  const path = shared("azure/monitor-plan-all-parameters.json");
  const values = { minimumCapacity: 4, maximumCapacity: 6, defaultCapacity: 2, metricThresholdToScaleOut: 70, metricThresholdToScaleIn: 60 };
  const parameters = JSON.stringify({ parameters: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])) }, null, 2);
  await openFiles(page, path);
  await expect(finding(page, "missing-parameter")).toContainText("autoscaleEnabled");
  await page.getByLabel("Choose a values file").setInputFiles({ name: "p.json", mimeType: "application/json", buffer: Buffer.from(parameters) });
  await expect(finding(page, "capacity-order")).toContainText("below its minimum, 4");
  await field(page, "Parameter value").fill("true");
  await page.keyboard.press("Enter");
  await press(page, "Copy as Markdown");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("- **Error** `capacity-order`");
  await press(page, "Make the default 4");
  expect(await exported(page, "Opened file")).toBe(readFileSync(path, "utf8"));
  expect(JSON.parse(await exported(page, "Its parameters")).parameters).toMatchObject({ defaultCapacity: { value: 4 }, autoscaleEnabled: { value: true } });
});

test("5: back-test before changing production", async ({ page }) => {
  const path = shared("metrics/nab-elb-request-count.csv");
  await example(page, "Scale set on CPU");
  const [out, into] = [group(page, "Scale out on CPU"), group(page, "Scale in on CPU")];
  await fill(page, { Maximum: "12" });
  await fill(out, { Threshold: "70", Amount: "1" });
  await fill(into, { Threshold: "30" });
  await press(page, "Use my metrics");
  await page.getByRole("dialog").locator("input[type=file]").first().setInputFiles(path);
  await expect(page.getByRole("dialog")).toContainText(/one every 5 min.*to 656, 8 gaps/);
  await fill(page.getByRole("dialog"), { "What is known about the capacity": "it is traffic, and one instance serves", "One unit serves": "40" });
  await press(page, "Use these metrics");
  await unfold(page, "Assumptions");
  await fill(page, { "resize-delay": "6" });
  await expect(finding(page, "stuck-at-maximum")).toContainText("The peak needs 17 instances, and the maximum is 12. No rule can cover it.");
  await tab(page, "Alternatives");
  await press(page, "Keep a copy of this policy");
  await fill(out, { Threshold: "60", Amount: "3" });
  await fill(into, { Threshold: "25" });
  await unfold(page, "3 fields differ");
  await expect(group(page, "Changed fields").locator("tbody tr")).toHaveCount(3);
  // Earlier and larger steps cost more and overload less.
  const cells = (name) => group(page, "Scenarios").getByRole("row", { name }).getByRole("cell");
  await expect(cells(/^Your load/)).toHaveText([/^\d/, /^▲/]);
  const [now, before] = (await cells(/^Cost a month/).allInnerTexts()).map((text) => Number(text.replace(/[^\d.]/g, "")));
  expect(now).toBeGreaterThan(before);
  await press(page, "Share");
  await expect(page.getByRole("dialog")).toContainText("Share the design file instead");
});

test("6: design for Alibaba from an empty group", async ({ page }) => {
  await emptyPolicy(page, "Alibaba scaling group");
  await fill(page, { Minimum: "4" });
  await menu(page, "+ Add task", "Scale out in steps");
  const task = group(page, "cpu-high");
  await press(task, "+ Add step");
  await press(task, "+ Add step");
  await press(task, "Add its scale-in partner");
  await drag(page, task.locator(".strip"), [0.8, 1], [0.9, 1]);
  await expect(field(task, "Band edge").last()).toHaveValue("90");
  await field(task, "Start of step 3").press("PageDown");
  await field(task, "Start of step 3").press("PageDown");
  await expect(task.locator(".band")).toHaveText(["+1", "+3", "+5"]);
  for (const [cpu, size] of [["65", "11"], ["75", "13"], ["85", "15"]]) {
    await fill(task, { "Probe value": cpu });
    await expect(field(task, "Probe result")).toHaveText(size);
  }
  await fill(task, { Effective: "between two times", "Start time": "07:00", "End time": "19:00" });
  await press(task, "Saturday");
  await press(task, "Sunday");
  await expect(task).toContainText("* * 0-10,23 * *");
  await expect(finding(page, "cron-approximate")).toContainText("no documented weekday field, so Mon–Fri needs scheduled tasks");
  const workload = { "Base load": "0.4", "Peak load": "9", "Time zone of the workload": "UTC" };
  await fill(page, workload);
  const run = await history(page);

  const text = await exported(page, "Task JSON");
  const tasks = JSON.parse(text);
  expect(tasks.ScalingRules[0].StepAdjustments.map((step) => step.MetricIntervalLowerBound)).toEqual([0, 10, 20]);
  expect(tasks.Alarms).toMatchObject([{ Threshold: 60, EvaluationCount: 3, Effective: "TZ=+08 * * 7-18 * * ?" }, { Threshold: 25, EvaluationCount: 15 }]);
  await paste(page, text);
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  await fill(page, workload);
  expect(await history(page)).toBe(run);
});
