// The charts answer the hand, and the page explains itself.
import { alibaba, azure, drag, example, expect, field, fill, finding, group, press, retype, showCurves, tab, test, totals } from "./page.js";

const slider = (page, name) => page.getByRole("slider", { name, exact: true });
const cpuOut = (page) => field(group(page, "Scale out on CPU"), "Threshold");

/** The height of a value on the CPU chart, from the lines at 70 and 25. */
async function heights(page) {
  const [out, into] = await Promise.all(["out", "in"].map((way) => slider(page, `Scale-${way} line on CPU`).boundingBox()));
  return { x: out.x + 12, y: (value) => out.y + 12 + ((70 - value) * (into.y - out.y)) / 45 };
}

test("a dragged threshold is followed by the run, and is one undo step", async ({ page }) => {
  const [before, { x, y }] = [await totals(page), await heights(page)];
  for (const from of [x, x - 400]) {
    await page.mouse.move(from, y(70));
    await page.mouse.down();
    await page.mouse.move(from, y(55), { steps: 8 });
    expect(await totals(page)).not.toBe(before);
    await page.mouse.up();
    expect(Math.abs(Number(await cpuOut(page).inputValue()) - 55)).toBeLessThanOrEqual(1);
    await press(page, "Undo");
    await expect(cpuOut(page)).toHaveValue("70");
    await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  }
  await page.mouse.click(x - 400, y(70));
  await expect(page.getByRole("button", { name: "Unpin" })).toBeVisible();
  await expect(cpuOut(page)).toHaveValue("70");
});

test("thresholds and band edges move by keyboard", async ({ page }) => {
  await slider(page, "Scale-out line on CPU").focus();
  for (const key of ["ArrowUp", "ArrowUp", "Shift+ArrowUp"]) await page.keyboard.press(key);
  expect((await azure(page)).profiles[0].rules[0].metricTrigger.threshold).toBe(77);
  await example(page, "Step bands on CPU");
  await tab(page, "Preview");
  await slider(page, "Edge of the band +5 on CPU").focus();
  await page.keyboard.press("Shift+ArrowUp");
  const steps = (await alibaba(page)).ScalingRules[0].StepAdjustments;
  expect([steps[1].MetricIntervalUpperBound, steps[2].MetricIntervalLowerBound]).toEqual([25, 25]);
});

test("in the editor a band's handle obeys Escape, its keys are one undo step, and its values stay apart", async ({ page }) => {
  await example(page, "Step bands on CPU");
  const [strip, handle] = [page.locator(".strip").first(), slider(page, "Start of step 2").first()];
  const start = await handle.getAttribute("aria-valuenow");
  await handle.hover();
  await page.mouse.down();
  const box = await handle.boundingBox();
  await page.mouse.move(box.x + 30, box.y + 12, { steps: 3 });
  await expect(handle).not.toHaveAttribute("aria-valuenow", start);
  await page.keyboard.press("Escape");
  await page.mouse.move(box.x + 35, box.y + 12);
  await page.mouse.up();
  await expect(handle).toHaveAttribute("aria-valuenow", start);

  const threshold = Number(await slider(page, "Start of step 1").first().getAttribute("aria-valuenow"));
  for (let key = 0; key < 4; key++) await handle.press("PageDown");
  await expect(handle).toHaveAttribute("aria-valuenow", String(threshold + 1));
  await expect(strip.locator(".value")).toHaveText([threshold, threshold + 20, 0, 100].map(String));
  await press(page, "Undo");
  await expect(handle).toHaveAttribute("aria-valuenow", start);
});

test("a fold that is opened just before a redraw stays open", async ({ page }) => {
  const summary = page.locator("summary", { hasText: "Assumptions" });
  await summary.evaluate((summary) => {
    summary.click();
    const name = document.querySelector("[aria-label='Design name']");
    name.value = "renamed";
    name.dispatchEvent(new Event("input", { bubbles: true }));
  });
  await expect(page.locator(".status")).toHaveText("Saved in this browser");
  await expect(field(page, "metric-lag")).toBeVisible();
});

test("the ladder shows its loads, its time, and where it would flap", async ({ page }) => {
  // 25% and 70% of 4 units that serve 2,000 each. Four doublings take three cooldowns of 15 minutes, and a resize of 3.
  await expect(page.locator(".rung").nth(2)).toHaveText(/^42,000 to 5,600\d+%$/);
  await expect(page.locator(".editor")).toContainText("From 1 to 16 takes at least 48 min");
  await fill(group(page, "Scale in on CPU"), { Threshold: "50" });
  await expect(page.locator(".trouble").first()).toHaveText("It would flap on 2, 4, 8 and 16, so it stays until CPU is below 35%.");
});

test("a year is entered by a day or a date, and views survive a change of tab", async ({ page }) => {
  await fill(page, { Length: "365 days" });
  await page.locator(".chart").click({ position: { x: 45, y: 15 } });
  await expect(field(page, "Go to a date")).toHaveValue("4 Jan 2027");
  await retype(field(page, "Go to a date"), "26 Nov 09:30", "Enter");
  await expect(page.locator(".why")).toContainText("Fri 26 Nov 09:30");
  await showCurves(page);

  await tab(page, "Activity");
  await fill(page, { "First day shown": "2 Feb", "Last day shown": "2027-02-02", "Direction shown": "out only", "Rule shown": "Default, scale out on CPU" });
  await field(page, "Show refusals").uncheck();
  const rows = group(page, "Run history").locator("tbody tr");
  const listed = await rows.allInnerTexts();
  expect(listed.length > 0 && listed.every((row) => /Tue 2 Feb.*▲.*CPU/s.test(row))).toBe(true);
  await tab(page, "Preview");
  await expect(field(page, "Go to a date")).toHaveValue("26 Nov 2027");
  await expect(group(page, "CPU curve")).toBeVisible();
  await tab(page, "Activity");
  expect(await rows.allInnerTexts()).toEqual(listed);
  await fill(page, { Search: "no such reason" });
  await expect(rows).toHaveCount(0);
});

test("the load is drawn only on the chart of the traffic", async ({ page }) => {
  await press(page, "Draw the traffic");
  await expect(page.locator(".chart-footer")).toContainText("Drag on the first chart");
  const before = await totals(page);
  await drag(page, page.locator(".chart"), [0.3, 0.85], [0.6, 0.85]);
  expect(await totals(page)).toBe(before);
  await drag(page, page.locator(".chart"), [0.3, 0.14], [0.6, 0.14]);
  expect(await totals(page)).not.toBe(before);
});

test("help works offline, and a finding leads to its explanation", async ({ page, context }) => {
  await page.evaluate(() => navigator.serviceWorker.ready);
  await press(page, "Got it");
  await context.setOffline(true);
  await page.reload();
  await press(finding(page, "memory-blocks-scale-in"), "Explain");
  await expect(page.locator("#manual-memory-blocks-scale-in")).toBeInViewport();
  await page.getByRole("link", { name: "Guide", exact: true }).click();
  await expect.poll(() => page.locator(".manual img").first().evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await expect(page.getByRole("dialog")).toContainText(/Scalewright \d+\.\d+/);
  expect([new URL(page.url()).hash, await page.locator(".welcome").count()]).toEqual(["", 0]);
});

test("the filters of Activity hide no row that belongs", async ({ page }) => {
  await tab(page, "Activity");
  const rows = group(page, "Run history").locator("tbody tr");
  const all = await rows.allInnerTexts();
  for (const words of ["held at", "1 → 2"]) {
    await fill(page, { Search: words });
    await expect(rows).toHaveCount(all.filter((row) => row.includes(words)).length);
  }
  await fill(page, { Search: "", "Rule shown": "Default, scale in on memory" });
  await field(page, "Show refusals").uncheck();
  await expect(rows).toHaveCount(all.filter((row) => row.includes("▼")).length);
});
