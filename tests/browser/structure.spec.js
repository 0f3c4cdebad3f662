// Adding, copying, switching and removing change what they say, and nothing else.
import { alibaba, azure, cpuIn, drag, dragBetween, example, expect, exported, field, fill, finding, group, more, press, retype, tab, test } from "./page.js";

test("a new rule does not inherit the dismissal of a deleted one", async ({ page }) => {
  await example(page, "Out at 75% CPU, in at 25%");
  await press(finding(page, "short-scale-in-cooldown"), "Dismiss");
  await more(cpuIn(page), "More about this rule");
  await press(cpuIn(page), "Delete rule");
  await press(page, "+ Add scale-in rule");
  await fill(cpuIn(page), { Cooldown: "5 min" });
  await expect(finding(page, "short-scale-in-cooldown")).toHaveCount(1);
});

test("a copy of a task has its own rules, and a shared rule says so", async ({ page }) => {
  await example(page, "Step bands on CPU");
  await more(group(page, "cpu-low"), "More about this task");
  await press(group(page, "cpu-low"), "Duplicate");
  await retype(field(group(page, "cpu-low-2"), "Amount"), "3", "Tab");
  expect((await alibaba(page)).ScalingRules.map((rule) => rule.AdjustmentValue)).toEqual([undefined, -1, -3]);
  await group(page, "cpu-low").getByText("+ Run another rule").click();
  await press(group(page, "cpu-low"), "remove-one-2");
  await expect(group(page, "cpu-low")).toContainText("Shared with cpu-low-2");
  await expect(group(page, "cpu-low-2")).toContainText("Shared with cpu-low");
});

test("a scheduled task that stops running a rule leaves none behind", async ({ page }) => {
  await example(page, "Target tracking");
  await press(page, "+ Add scheduled task");
  for (const Action of ["Run a rule:", "Set the group's", "Run a rule:", "Set the group's"]) await fill(page, { Action });
  const tasks = await alibaba(page);
  expect(tasks.ScalingRules.map((rule) => rule.ScalingRuleName)).toEqual(["track-cpu"]);
  expect(tasks.ScheduledTasks[0].MinValue).toBe(11);
});

test("switching back restores rules and bands, also after a reload", async ({ page }) => {
  const setting = await azure(page);
  await fill(page, { "Scale mode": "Hold a size" });
  await expect(group(page, "Default")).toContainText("4 rules are set aside");
  expect((await azure(page)).profiles[0].rules).toEqual([]);
  await expect(page.locator(".status")).toHaveText("Saved in this browser");
  await page.reload();
  await fill(page, { "Scale mode": "Scale on a metric" });
  expect(await azure(page)).toEqual(setting);
  await example(page, "Step bands on CPU");
  const tasks = await alibaba(page);
  await fill(group(page, "cpu-high"), { "Kind of rule": "simple rule" });
  await expect(group(page, "cpu-high")).toContainText("3 steps are set aside");
  await fill(group(page, "cpu-high"), { "Kind of rule": "step rule" });
  expect(await alibaba(page)).toEqual(tasks);
});

test("another kind of resource gets its own metrics, or a finding", async ({ page }) => {
  await more(page, "Details of the resource and the setting");
  await fill(page, { "Kind of resource": "virtual machine scale set" });
  await expect(finding(page, "unknown-metric")).toHaveCount(2);
  const [cpu] = (await azure(page)).profiles[0].rules;
  expect(cpu.metricTrigger).toMatchObject({ metricName: "Percentage CPU", metricNamespace: "microsoft.compute/virtualmachinescalesets" });
});

test.describe("a scheduled task", () => {
  test.beforeEach(async ({ page }) => {
    await example(page, "Target tracking");
    await press(page, "+ Add scheduled task");
    await more(group(page, "warm-up"), "More about this task");
  });
  const task = async (page) => (await alibaba(page)).ScheduledTasks[0];

  test("keeps its month when its time changes", async ({ page }) => {
    await fill(page, { Repeats: "Monthly" });
    await retype(field(page, "First run"), "2027-02-02 07:30", "Tab");
    await expect(group(page, "warm-up")).toContainText("the day after in Shanghai");
    await retype(field(page, "Time"), "19:30", "Tab");
    expect((await task(page)).LaunchTime).toBe("2027-02-01T11:30Z");
  });

  test("keeps a chosen first run when its days change", async ({ page }) => {
    await retype(field(page, "First run"), "2027-02-01 07:30", "Tab");
    for (const day of ["Saturday", "Monday", "Monday"]) await press(page, day);
    expect((await task(page)).LaunchTime).toBe("2027-01-31T23:30Z");
  });

  test("lists no run before its first", async ({ page }) => {
    await fill(page, { Repeats: "By cron" });
    await retype(field(page, "First run"), "2027-02-01 07:30", "Tab");
    await expect(group(page, "warm-up")).toContainText("Shanghai: Mon 1 Feb 07:30, Tue 2 Feb 07:30");
  });

  test("can run on the last day, and is warned of days that months lack", async ({ page }) => {
    await fill(page, { Repeats: "Monthly", "Last day": "31", "First day": "31" });
    await press(finding(page, "schedule-skips-months"), "Run on the last day");
    expect(await task(page)).toMatchObject({ RecurrenceType: "Cron", RecurrenceValue: "30 23 L * ?" });
    await tab(page, "Preview");
    await fill(page, { Repeats: "By cron", "Cron expression": "0 9 30 2 ?" });
    await expect(finding(page, "dead-rule")).toContainText("no real date");
  });

  test("is in the table of zones only while it is in force, with the right date for a clock change", async ({ page }) => {
    await tab(page, "Schedule");
    await fill(group(page, "warm-up"), { "Time zone": "Europe/London" });
    await retype(field(page, "+ Add zone"), "New York", "Enter");
    await retype(field(page, "Week of"), "2027-10-04", "Tab");
    const table = group(page, "Each schedule in each time zone");
    await fill(group(page, "warm-up"), { "Time zone": "America/New_York" });
    await retype(field(page, "+ Add zone"), "London", "Enter");
    await expect(table).toContainText("from 31 October");
    await retype(field(page, "Week of"), "2028-06-05", "Tab");
    await expect(table).toHaveCount(0);
    await retype(field(page, "Week of"), "2027-06-07", "Tab");
    await expect(table).toHaveCount(1);
    await group(page, "warm-up").getByLabel("Enabled").uncheck();
    await expect(table).toHaveCount(0);
  });
});

test("a window is dragged and keyed across midnight", async ({ page }) => {
  await tab(page, "Schedule");
  await dragBetween(page, [group(page, "Mon 4 Jan"), 22 / 24], [group(page, "Tue 5 Jan"), 4 / 24]);
  const table = group(page, "Each schedule in each time zone");
  await expect(table).toContainText("Mon 22:00–04:00 (next day)");
  await press(page, "Undo");
  await drag(page, group(page, "Wed 6 Jan"), [20 / 24, 0.5], [23 / 24, 0.5]);
  await dragBetween(page, [group(page, "Wed 6 Jan"), 23 / 24], [group(page, "Thu 7 Jan"), 2 / 24]);
  await expect(table).toContainText("Wed 20:00–02:00 (next day)");
  await field(page, "End of New condition").focus();
  for (let step = 0; step < 10; step += 1) {
    await page.keyboard.press("ArrowLeft");
    await expect(field(page, "End of New condition")).toBeFocused();
  }
  await expect(table).toContainText("Wed 20:00–23:30");
});

test("an effective period that is dragged over weekdays warns of the weekend", async ({ page }) => {
  await example(page, "Step bands on CPU");
  await tab(page, "Schedule");
  await dragBetween(page, [group(page, "Mon 4 Jan"), 9 / 24], [group(page, "Fri 8 Jan"), 18 / 24]);
  await expect(finding(page, "cron-approximate")).toContainText("Sat–Sun too");
});

test("locked band edges stay where they are, and a later lock stops Apply", async ({ page }) => {
  await example(page, "Step bands on CPU");
  const edges = () => field(page, "Band edge").evaluateAll((fields) => fields.map((edge) => edge.value));
  await tab(page, "Alternatives");
  await page.getByText("Lock fields").click();
  for (const box of await page.getByLabel("band edge", { exact: true }).all()) await box.check();
  await press(page, "Tune");
  await press(page, "Apply");
  expect(await edges()).toEqual(["70", "80"]);
  await press(page, "Undo");
  await press(page, "Tune");
  await expect(field(page, "Balanced")).toBeChecked();
  for (const box of await page.getByRole("tabpanel").getByRole("checkbox").all()) await box.check();
  await expect(page.getByRole("tabpanel")).toContainText("its picks no longer apply");
  await expect(page.getByRole("button", { name: "Apply", exact: true })).toHaveCount(0);
});

test("an alternative stays when a rule watches another metric", async ({ page }) => {
  await example(page, "Scale set on CPU");
  await tab(page, "Alternatives");
  await press(page, "Keep a copy of this policy");
  const actions = group(page, "Scenarios").getByRole("row", { name: /^Scale actions/ }).getByRole("cell");
  const before = await actions.first().innerText();
  for (const rule of ["Scale out on CPU", "Scale in on CPU"]) await fill(group(page, rule), { Metric: "inbound flows" });
  await expect(actions.first()).not.toHaveText(before);
  await expect(actions.last()).toHaveText(before);
});

test("deleting the task that was chosen for export exports everything that is left", async ({ page }) => {
  await example(page, "Step bands on CPU");
  await tab(page, "Export");
  await fill(page, { "What to export": "cpu-low" });
  await more(group(page, "cpu-low"), "More about this task");
  await press(group(page, "cpu-low"), "Delete task");
  expect(await exported(page, "aliyun script")).toContain("cpu-high");
});

test("a drag from Sunday night to Thursday morning makes nights", async ({ page }) => {
  await tab(page, "Schedule");
  await dragBetween(page, [group(page, "Sun 10 Jan"), 22 / 24], [group(page, "Thu 7 Jan"), 4 / 24]);
  await expect(group(page, "Each schedule in each time zone")).toContainText("22:00–04:00 (next day)");
});

test("manual scale has no handles, and keeps its size when it is switched off and on", async ({ page }) => {
  await fill(page, { "How it is scaled": "manual scale", Size: "8" });
  await expect(page.locator(".knob")).toHaveCount(0);
  await field(page, "How it is scaled").selectOption({ index: 0 });
  await fill(page, { "How it is scaled": "manual scale" });
  await expect(field(page, "Size")).toHaveValue("8");
});

test("a zone is added to the schedule once, and outlasts a reload", async ({ page }) => {
  await tab(page, "Schedule");
  for (const typed of ["Tokyo", "Asia/Tokyo"]) await retype(field(page, "+ Add zone"), typed, "Enter");
  await page.reload();
  await tab(page, "Schedule");
  await expect(page.locator(".chip", { hasText: "Tokyo" })).toHaveCount(1);
});
