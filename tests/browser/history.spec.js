// From dropped files to an applied fix. The history is made up, by the few lines below.
import { azure, example, expect, exported, field, fill, openFiles, press, tab, test, totals } from "./page.js";

const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const time = (minute) => new Date(Date.UTC(2027, 0, 4, 0, minute)).toISOString();

/** Three days under the scale set example, with a lag of 8 and a delay of 4, and a jump in load every 6 hours. */
function production({ out, into }) {
  const [cpu, events] = [[], []];
  let [size, coming, last] = [2, null, -99];
  for (let t = 0; t < 3 * 1440; t++) {
    if (coming?.at === t) [size, coming] = [coming.to, null];
    const average = (length) => (t - 8 < length ? NaN : cpu.slice(t - 8 - length, t - 8).reduce((a, b) => a + b) / length);
    let to = size;
    if (average(out.window) > 60) to = t >= last + out.cooldown ? Math.min(size + 2, 10) : size;
    else if (average(into.window) < 25 && t >= last + into.cooldown && (average(out.window) * size) / (size - 1) <= 60) to = Math.max(size - 1, 2);
    if (!coming && to !== size) {
      const event = (minute, operation) => ({
        eventTimestamp: time(minute), correlationId: String(t), caller: "someone@example.com", status: { value: "Succeeded" },
        operationName: { value: `Microsoft.Insights/AutoscaleSettings/${to > size ? "Scaleup" : "Scaledown"}${operation}/Action` },
        properties: { ResourceName: "/x/web-vmss", OldInstancesCount: size, NewInstancesCount: to },
      });
      events.push(event(t, ""), event(t + 4, "Result"));
      [coming, last] = [{ at: t + 4, to }, t];
    }
    cpu.push(Math.min(100, Math.round((t % 360 >= 240 ? 350 : 40) / size)));
  }
  return [file("cpu.csv", ["time,Percentage CPU", ...cpu.map((value, t) => `${time(t)},${value}`)].join("\n")), file("history.json", JSON.stringify(events))];
}

test("dropped metrics and a log are fitted in one undo step, and an incident's fix is applied", async ({ page }) => {
  await example(page, "Scale set on CPU");
  const minutes = (duration) => Number(duration.match(/\d+/)[0]);
  const [out, into] = (await azure(page)).profiles[0].rules.map((rule) => ({ window: minutes(rule.metricTrigger.timeWindow), cooldown: minutes(rule.scaleAction.cooldown) }));
  await tab(page, "Preview");
  await openFiles(page, ...production({ out, into }));
  await press(page, "Use these metrics");
  const [tile, fit] = [page.locator(".agreement .figure"), page.getByRole("region", { name: "Fit to the run history" })];
  await expect(fit).toContainText("2 min → 8 min");
  await expect(fit).toContainText("3 min → 4 min");
  await expect(tile).toContainText("%");
  const before = await tile.innerText();
  await expect(page.getByRole("region", { name: "Differences from the run history" })).toContainText("The rules saw");
  await press(page, "Use these");
  await expect(tile).toHaveText("100%");
  await expect(page.getByText("has not been compared with a live account")).toHaveCount(0);
  await press(page, "Undo");
  await expect(tile).toHaveText(before);
  await press(page, "Redo");
  await expect(tile).toHaveText("100%");

  const [agreed, overloaded] = [await tile.innerText(), await totals(page)];
  await expect(page.getByRole("region", { name: "Incidents" })).toContainText(/Of the \d+ min/);
  await page.locator(".remedy button").first().click();
  await expect.poll(() => totals(page)).not.toBe(overloaded);
  await fill(page, { "Design name": "Kept" });
  await expect(page.locator(".status")).toHaveText("Saved in this browser");
  await page.reload();
  await expect(field(page, "Design name")).toHaveValue("Kept");
  await expect(tile).toHaveText(agreed);
  expect(await exported(page, "Design file")).not.toContain("someone@");
});
