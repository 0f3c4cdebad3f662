// The chart, its cursor, Activity and the Why card agree on where the user is.
import { drag, example, expect, field, fill, group, press, retype, tab, test } from "./page.js";

const when = (page) => page.locator(".chart .when").first();

test("a time in Activity brings a zoomed chart to it, and takes the focus there", async ({ page }) => {
  await drag(page, page.locator(".chart"), [0.1, 0.2], [0.15, 0.2]);
  await tab(page, "Activity");
  await group(page, "Run history").getByRole("button", { name: /^Tue 5 Jan/ }).first().press("Enter");
  await expect(page.locator(".why h2")).toContainText("Tue 5 Jan");
  await expect(when(page)).toContainText("Tue 5 Jan");
  await expect(page.locator(".chart")).toBeFocused();
});

test("keys go on from the date that was gone to, and the busiest day is named", async ({ page }) => {
  await fill(page, { Length: "365 days" });
  await retype(field(page, "Go to a date"), "26 Nov", "Enter");
  for (const key of ["ArrowRight", "+"]) await page.locator(".chart").press(key);
  await expect(page.locator(".why h2")).toContainText("Fri 26 Nov");
  await page.locator(".chart").press("PageDown");
  await expect(field(page, "Go to a date")).toHaveValue("27 Nov 2027");
  await expect(page.getByRole("button", { name: /^Busiest: \w+ \d+ \w+$/ })).toBeVisible();
});

test("the ladder marks the size under the cursor", async ({ page }) => {
  for (let step = 0; step < 3; step++) {
    await press(page.locator(".why"), "Next ›");
    const [, from] = (await page.locator(".why h2").innerText()).match(/(?:went from|stayed at) (\d+)/);
    await expect(page.locator(".rung[aria-current] button")).toHaveText(from);
  }
});

test("Activity's filters take a condition and an early day, and let go of a deleted rule", async ({ page }) => {
  await tab(page, "Activity");
  const rows = group(page, "Run history").locator("tbody tr");
  const all = await rows.count();
  await fill(page, { "First day shown": "1 Jan" });
  await expect(rows).toHaveCount(all);
  await fill(page, { "Rule shown": "Default" });
  await expect(rows).toHaveCount(all);
  await fill(page, { "Rule shown": "Default, scale out on memory" });
  await field(group(page, "Scale out on memory"), "More about this rule").click();
  await press(group(page, "Scale out on memory"), "Delete rule");
  await expect(rows.first()).toBeVisible();
});

test("the cursor starts at the incident that is shown", async ({ page }) => {
  await example(page, "Out at 75% CPU");
  const [, start] = (await page.locator(".incidents h2").innerText()).match(/^Incident, (.*) to/);
  await expect(page.locator(".why h2")).toContainText(start);
});
