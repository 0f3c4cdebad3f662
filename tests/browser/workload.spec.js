// The verdict and the figures rest on the workload, and say so.
import { emptyPolicy, example, expect, exported, field, fill, group, history, paste, press, settled, tab, test, verdict } from "./page.js";

test("every example passes, or names its fault", async ({ page }) => {
  test.slow();
  const titles = await page.locator(".top .menu-title ~ button").allTextContents();
  expect(titles.length).toBe(11);
  for (const title of titles.filter((title) => !title.includes("estate"))) {
    await example(page, title);
    await expect(field(page, "Design name")).toHaveValue(title);
    await settled(page);
    await expect(verdict(page).getByRole("img"), title).toHaveAccessibleName(title.includes("(fault: ") ? "Fails" : "Passes");
  }
});

test("the verdict stays in view on every tab, and its next step mends the overload", async ({ page }) => {
  await fill(page, { Maximum: "4" });
  for (const name of ["Schedule", "Activity", "Alternatives", "Export", "Preview"]) {
    await tab(page, name);
    await page.locator(".results").evaluate((results) => results.scrollTo(0, 9999));
    await expect(verdict(page).getByRole("img", { name: "Fails" })).toBeInViewport();
  }
  await expect(verdict(page)).toContainText("the maximum");
  await press(verdict(page), "Make this change");
  await expect(field(page, "Maximum")).toHaveValue("8");
});

test("an imported policy without data shows no money and no incident, and asks for the traffic", async ({ page }) => {
  await paste(page, await exported(page, "ARM template"));
  await tab(page, "Preview");
  await expect(verdict(page).getByRole("button", { name: "Give my traffic" })).toBeVisible();
  await expect(page.locator(".totals")).toContainText("sample");
  await expect(page.locator(".results")).not.toContainText("$");
  await expect(page.getByRole("region", { name: "Incidents" })).toHaveCount(0);
});

test("a figure leads to its inputs, and each of those to its field", async ({ page }) => {
  const price = page.locator(".trace .line", { hasText: "for each" }).locator(".badge");
  await page.locator(".totals .figure").first().click();
  await expect(price).toHaveText("listed");
  await press(page.locator(".trace"), "Price");
  await expect(field(page, "Price")).toBeFocused();
  await fill(page, { Price: "2" });
  await expect(price).toHaveText("given");
});

test("the time zone moves the traffic, and not only the labels", async ({ page }) => {
  await example(page, "Scale set on CPU");
  const inUtc = await history(page);
  await fill(page, { "Time zone of the workload": "Tokyo" });
  // The rules have no schedule, so they act at the same local times.
  expect((await history(page)).match(/\d\d:\d\d\s+[▲▼]/g)).toEqual(inUtc.match(/\d\d:\d\d\s+[▲▼]/g));
  expect(JSON.parse(await exported(page, "Design file")).load.zone).toBe("Asia/Tokyo");
});

test("a queue's longest wait follows from its arrivals and from what an instance works off", async ({ page }) => {
  await emptyPolicy(page, "Virtual machine scale set");
  await fill(page, { Queue: "waits in a queue", "Shape of the traffic": "Steady", "One unit serves": "100", "Peak load": "250", Length: "1 day" });
  await page.locator("summary", { hasText: "How each metric" }).click();
  await fill(group(page, "Workload"), { Noise: "0" });
  // Two instances take 200 of 250 a minute, so after 24 hours the oldest message is a fifth of that old.
  await expect(page.locator(".totals")).toContainText(/4 h 4[78] minlongest wait/);
});
