// All that a mouse can drag, a finger can.
import { alibaba, example, expect, field, group, tab, test } from "./page.js";

test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 800 } });

/** From a point of an element, which is given as shares of its width and height, by some pixels. */
async function swipe(target, [right, down], [x, y] = [0.5, 0.5]) {
  await target.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const [box, session] = [await target.boundingBox(), await target.page().context().newCDPSession(target.page())];
  const at = (share) => [{ x: box.x + x * box.width + share * right, y: box.y + y * box.height + share * down }];
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
  for (let step = 1; step <= 6; step++) await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(step / 6) });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("a finger moves a threshold, and zooms the chart", async ({ page }) => {
  await swipe(page.getByRole("slider", { name: "Scale-out line on CPU", exact: true }), [0, 18]);
  expect(Number(await field(group(page, "Scale out on CPU"), "Threshold").inputValue())).toBeLessThan(65);
  await swipe(page.locator(".chart"), [100, 0], [0.3, 0.15]);
  await expect(page.getByRole("button", { name: "Reset zoom" })).toBeVisible();
});

test("a threshold stays with the finger when the chart is pushed down meanwhile", async ({ page }) => {
  const [handle, threshold] = [page.getByRole("slider", { name: "Scale-out line on CPU", exact: true }), field(group(page, "Scale out on CPU"), "Threshold")];
  await swipe(handle, [0, 12]);
  const undisturbed = await threshold.inputValue();
  await threshold.fill("70");
  await expect(handle).toHaveAttribute("aria-valuenow", "70");
  await page.locator(".chart").evaluate((chart) => chart.addEventListener("pointermove", () => (chart.style.translate = "0 40px")));
  await swipe(handle, [0, 12]);
  await expect(threshold).toHaveValue(undisturbed);
});

test("a finger moves the edge of a step band", async ({ page }) => {
  await example(page, "Step bands on CPU");
  const strip = await page.locator(".strip").first().boundingBox();
  await swipe(page.getByRole("slider", { name: "Start of step 3", exact: true }), [strip.width / 10, 0]);
  // From 80 to 90, which is 30 above the threshold.
  expect((await alibaba(page)).ScalingRules[0].StepAdjustments[2].MetricIntervalLowerBound).toBe(30);
});

test("a finger makes a window on the week, and moves its end", async ({ page }) => {
  await tab(page, "Schedule");
  const day = await group(page, "Tue 5 Jan").boundingBox();
  await swipe(group(page, "Tue 5 Jan"), [day.width / 4, 0], [0.25, 0.5]);
  await expect(field(page, "Start time")).toHaveValue("06:00");
  await swipe(field(page, "End of New condition"), [day.width / 4, 0]);
  await expect(field(page, "End time")).toHaveValue("18:00");
});

test("the verdict and the chart come first, and a notice shows where the user is", async ({ page }) => {
  await expect(page.getByRole("region", { name: "Verdict" })).toBeInViewport();
  await expect(page.locator("canvas")).toBeInViewport();
  await field(page, "Default size").scrollIntoViewIfNeeded();
  await page.evaluate(() => void (location.hash = "v1"));
  await expect(page.getByText("cut short")).toBeInViewport();
});
