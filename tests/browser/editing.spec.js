import {
  download, drag, example, expect, exported, field, fill, finding, group, history, menu, openFiles, paste, picture, press, shared, tab, test, totals, visit,
} from "./page.js";

const cpuOut = (page) => group(page, "Scale out on CPU").first();

test("the article's template opens, follows an edit, and comes back by export and by link", async ({ page, browser, baseURL }) => {
  await openFiles(page, shared("azure/servicebus-docs-template.json"));
  await expect(field(page, "Condition name")).toHaveCount(2);
  expect(await history(page)).toMatch(/1 → 2[^]*2 → 4[^]*4 → 8[^]*8 → 4[^]*2 → 1/);
  await tab(page, "Schedule");
  await expect(group(page, "Wed 6 Jan")).toHaveText(/^Scale Out at 75% CPU/);

  await tab(page, "Preview");
  const before = await picture(page);
  await fill(cpuOut(page), { Threshold: "55" });
  await expect.poll(() => picture(page)).not.toBe(before);
  const run = await history(page);

  await press(page, "Share");
  const link = await field(page, "Link").inputValue();
  expect(link.length).toBeLessThan(2000);
  await page.keyboard.press("Escape");
  const visitor = await visit(await browser.newPage({ baseURL, timezoneId: "Asia/Tokyo" }), link);
  expect(await history(visitor)).toBe(run);

  await paste(page, await exported(page, "ARM template"));
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  expect(await history(page)).toBe(run);
});

test("bare profiles jump from 1 to 16 at 06:00", async ({ page }) => {
  await openFiles(page, shared("azure/servicebus-docs-pascalcase-profiles.json"));
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await history(page)).toMatch(/Mon 4 Jan 06:00\s+▲ 1 → 16/);
});

test("typing keeps its text and focus, and undo takes back the whole entry", async ({ page }) => {
  const window = field(cpuOut(page), "Window");
  await window.selectText();
  await page.keyboard.type("1,5 h", { delay: 20 });
  await expect(window).toHaveValue("1,5 h");
  await page.keyboard.press("Tab");
  await expect(window).toHaveValue("90 min");
  await page.keyboard.press("Control+z");
  await expect(window).toHaveValue("5 min");
  await page.keyboard.press("Control+Shift+z");
  await expect(window).toHaveValue("90 min");
});

test("unreadable input names its cause and leaves the design alone", async ({ page }) => {
  await paste(page, '{\n  "profiles": [}');
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Line 2, column 16");
  await expect(field(page, "Design name")).toHaveValue("Service Bus on CPU and memory");
});

test("a finding marks and focuses its field, and its fix can be undone", async ({ page }) => {
  await fill(group(page, "Scale in on CPU"), { Threshold: "40" });
  const narrow = finding(page, "narrow-threshold-gap");
  await narrow.locator(".headline").click();
  const threshold = field(group(page, "Scale in on CPU"), "Threshold");
  await expect(threshold).toBeFocused();
  await expect(threshold).toHaveClass(/warning/);
  await press(narrow, "Scale in at 30%");
  await expect(threshold).toHaveValue("30");
  await press(page, "Undo");
  await press(narrow, "Dismiss");
  await expect(narrow).toHaveCount(0);
});

test("partitions multiply the ladder, and manual scale holds a size", async ({ page }) => {
  await fill(page, { Partitions: "4 partitions" });
  await expect(group(page, "Ladder of sizes").getByRole("button")).toHaveText(["4", "8", "16", "32", "64"]);
  await fill(page, { "How it is scaled": "manual scale", Size: "16" });
  await exported(page, "ARM template");
  await page.getByLabel("Create the namespace too").check();
  await expect(page.locator(".code")).toContainText("createNamespace");
  const [namespace, setting] = JSON.parse((await download(page)).bytes).resources;
  expect([namespace.sku.capacity, setting.properties.enabled]).toEqual([16, false]);
});

test("a link leaves webhooks out until asked, and names stay text", async ({ page }) => {
  await menu(page, "+ Add notification", "Webhook");
  await fill(page, { "Condition name": "<img src=x onerror=alert(1)>" });
  await press(page, "Share");
  await expect(page.getByRole("dialog")).toContainText("leaves the webhooks out");
  await page.goto(await field(page, "Link").inputValue());
  await expect(field(page, "Webhook address")).toHaveCount(0);
  await expect(page.locator(".why")).toContainText("“<img src=x onerror=alert(1)>” was in force");
});

test("the cursor explains a minute without repainting, keys step, and dragging zooms", async ({ page }) => {
  const chart = page.locator(".chart");
  await page.evaluate(() => {
    const stroke = CanvasRenderingContext2D.prototype.stroke;
    window.strokes = 0;
    CanvasRenderingContext2D.prototype.stroke = function () {
      window.strokes++;
      stroke.call(this);
    };
  });
  await chart.hover({ position: { x: 300, y: 100 } });
  await chart.click({ position: { x: 60, y: 100 } });
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".why h2")).toContainText(/went from|stayed at/);
  await cpuOut(page).hover();
  await expect(chart.locator(".glow").first()).toBeVisible();
  expect(await page.evaluate(() => window.strokes)).toBe(0);
  await drag(page, chart, [0.2, 0.5], [0.3, 0.5]);
  await expect.poll(() => page.evaluate(() => window.strokes)).toBeGreaterThan(0);
  await chart.dblclick();
  await expect(page.getByRole("button", { name: "Reset zoom" })).toHaveCount(0);
  for (const [name, ending] of [["Save as PNG", /\.png$/], ["Data as CSV", /\.csv$/]]) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
    expect(download.suggestedFilename()).toMatch(ending);
  }
});

test("a curve can be drawn by hand", async ({ page }) => {
  await fill(page, { "Shape of the traffic": "Drawn by hand" });
  await drag(page, page.locator(".chart"), [0.2, 0.14], [0.3, 0.14]);
  await expect(finding(page, "stuck-at-maximum").or(page.locator(".figure.fail")).first()).toBeVisible();
});

test("windows are made and resized on the week grid, by pointer and by keyboard", async ({ page }) => {
  await tab(page, "Schedule");
  await drag(page, group(page, "Tue 5 Jan"), [0.25, 0.5], [0.5, 0.5]);
  await expect(field(page, "Start time")).toHaveValue("06:00");
  await drag(page, group(page, "Tue 5 Jan"), [0.5, 0.4], [0.75, 0.4]);
  await expect(field(page, "End time")).toHaveValue("18:00");
  await field(page, "End of New condition").focus();
  await page.keyboard.press("ArrowRight");
  await expect(field(page, "Hours this week")).toContainText("New condition 12.2 h");
  await group(page, "Sat 9 Jan").focus();
  for (const key of ["Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(group(page, "Each schedule in each time zone")).toContainText("Sat–Sun 09:00–10:00");
});

test("a typed cron expression is explained, and an error points at its field", async ({ page }) => {
  await example(page, "Step bands on CPU");
  const task = group(page, "cpu-high");
  await fill(task, { Effective: "between two times" });
  await expect(task).toContainText("Console (UTC) * * 1-9 * *API TZ=+08 * * 9-17 * * ?");
  await fill(task, { Effective: "by a cron expression", "Effective period": "* * 1-10 * *" });
  await expect(task).toContainText("Shanghai: Sat 2 Jan 09:00–19:00");
  await fill(task, { "Effective period": "* * 1-24 * *" });
  await expect(task.getByRole("alert")).toContainText("▸1-24◂");
});

test("expectations pass and fail while editing", async ({ page }) => {
  await press(page, "Remove this expectation");
  await menu(page, "+ Add expectation", "Cost of the run");
  await expect(page.locator(".verdict")).toContainText("Fails");
  await fill(page, { "Most cost": "500" });
  await expect(page.locator(".verdict")).toContainText("Passes");
  await fill(page, { Minimum: "16" });
  await fill(page, { "Default size": "16" });
  await expect(page.locator(".verdict")).toContainText("Fails");
});

test("tuning can be cancelled, previews its result, and applies in one undo step", async ({ page }) => {
  await example(page, "Scale set on CPU");
  const before = await totals(page);
  await fill(page, { Length: "365 days" });
  await tab(page, "Alternatives");
  await press(page, "Tune");
  await press(page, "Cancel");
  await press(page, "Undo");
  await press(page, "Tune");
  await expect(field(page, "Balanced")).toBeChecked();
  await expect(group(page, "Changes")).toContainText(/[Ss]aves \$/);
  await press(page, "Apply");
  await tab(page, "Preview");
  expect(await totals(page)).not.toBe(before);
  await press(page, "Undo");
  await expect.poll(() => totals(page)).toBe(before);
});
