// Loads in the user's terms, money, scenarios, and what Tune shows.
import { emptyPolicy, example, expect, exported, field, fill, finding, group, menu, paste, press, retype, tab, test } from "./page.js";

const design = async (page) => JSON.parse(await exported(page, "Design file"));
const row = (page, name) => group(page, "Scenarios").getByRole("row", { name: new RegExp(`^${name}`) });

test("a load is typed as traffic, and what one unit serves is worked out from a measurement", async ({ page }) => {
  await retype(field(page, "Peak load"), "15,000", "Tab");
  await press(page, "Work it out");
  await fill(page, { "Measured traffic": "3,000", "Measured size": "4", "Measured CPU": "40" });
  await press(page, "Use 1,875");
  await expect(field(page, "Peak load")).toHaveValue("15000");
  for (const measure of ["units' worth of work", "requests a second"]) await fill(page, { "Measure of the load": measure });
  await expect(field(page, "Peak load")).toHaveValue("15000");
  await retype(field(page, "Length"), "3 weeks", "Tab");
  await retype(field(page, "Length"), "7", "Tab");
  await expect(field(page, "Length")).toHaveValue("21 days");
  const { load } = await design(page);
  expect([load.traffic.serves, Math.round(load.peak * 1e6), load.minutes]).toEqual([1875, 8e6, 21 * 1440]);
});

test("a pasted week with growth and an event still fits in a short link", async ({ page }) => {
  const rows = Array.from({ length: 24 }, (_, hour) => [`${hour}:00`, ...Array.from({ length: 7 }, (_, day) => 800 + ((hour * 977 + day * 1319) % 8800))].join("\t"));
  await paste(page, ["\tMon\tTue\tWed\tThu\tFri\tSat\tSun", ...rows].join("\n"));
  await fill(page.getByRole("dialog"), { "One unit serves": "2,000" });
  await press(page, "Use this week");
  await press(page, "+ Growth");
  await press(page, "+ Event");
  await fill(page, { "Growth a year": "25", "Start of the event": "26 Nov", Factor: "4" });
  await expect(finding(page, "event-outside-run")).toContainText("26 Nov 2027, all day, ×4");
  await fill(page, { Length: "1 year" });
  await expect(finding(page, "event-outside-run")).toHaveCount(0);
  await press(page, "Share");
  expect((await field(page, "Link").inputValue()).length).toBeLessThan(2500);
  await press(page.getByRole("dialog"), "Close");
  expect((await design(page)).load.week.slice(0, 2)).toEqual([800, 1777]);
});

test("the tile gives a month in the user's currency, against a fixed size of their choice", async ({ page }) => {
  await emptyPolicy(page, "Virtual machine scale set");
  await fill(page, { "Peak load": "5", Price: "0.5", Currency: "EUR", "Fixed size to compare with": "8" });
  // Without rules it stays at 2 instances: 2 × 730 × 0.5.
  await expect(page.locator(".totals")).toContainText(/€730a month.*75% lessthan a fixed/);
  await fill(page, { Length: "2 days" });
  await expect(page.locator(".totals")).toContainText(/€730a month.*in 2 days/);
});

test("a scenario is saved, shown beside an alternative, and tested by an expectation", async ({ page }) => {
  await emptyPolicy(page, "Virtual machine scale set");
  await fill(page, { "Shape of the traffic": "Steady", "Peak load": "1" });
  await tab(page, "Alternatives");
  await press(page, "Keep a copy of this policy");
  await menu(page, "+ Add scenario", "A dated event");
  await fill(page, { "Start of the event": "26 Nov", Factor: "4", "Scenario name": "Black Friday" });
  await fill(page, { Maximum: "10", "Default size": "6", Minimum: "6" });
  await expect(row(page, "Black Friday").getByRole("cell")).toHaveText(["0", "▲ 1,440"]);
  await expect(page.getByRole("img", { name: /^From Mon 22 Nov/ })).toBeVisible();
  await menu(page, "+ Add expectation", "Overloaded minutes");
  await fill(page, { "Load or scenario": "in “Black Friday”", Minimum: "2", "Default size": "2" });
  await expect(page.locator(".verdict")).toHaveText("✕ Fails 1,440 minutes");
  await press(page, "Remove scenario");
  await expect(page.locator(".verdict")).toContainText("its scenario has been removed");
  await press(page, "Undo");
  expect((await design(page)).scenarios.at(-1)).toMatchObject({ name: "Black Friday", change: { event: { factor: 4 } } });
});

test("a preview shows its own expectations, and an edit says what became of the search", async ({ page }) => {
  await example(page, "Scale set on CPU");
  await press(page, "Remove this expectation");
  await fill(page, { Length: "2 days", Price: "0.1" });
  await menu(page, "+ Add expectation", "Cost a month");
  await fill(page, { "Most cost a month": "330" });
  await expect(page.locator(".verdict")).toContainText("Fails");
  await tab(page, "Alternatives");
  await press(page, "Tune");
  await expect(page.locator(".verdict")).toContainText("Passes with Balanced");
  await tab(page, "Preview");
  await expect(page.locator(".verdict")).toContainText("Fails");
  await fill(page, { Length: "365 days" });
  await tab(page, "Alternatives");
  await fill(page.getByRole("tabpanel"), { "Most overloaded minutes": "5" });
  await press(page, "Tune again");
  await fill(page, { Maximum: "9" });
  await expect(page.getByText("the search was stopped")).toBeVisible();
  await example(page, "Target tracking");
  await expect(field(page.getByRole("tabpanel"), "Most overloaded minutes")).toHaveValue("as expected");
});
