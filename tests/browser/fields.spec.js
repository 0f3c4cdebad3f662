// What a field shows is what is exported, however it was typed.
import { alibaba, azure, cpuIn, example, expect, field, fill, finding, group, menu, more, press, retype, test, totals } from "./page.js";

const cpuInRule = async (page) => (await azure(page)).profiles[0].rules[2];

test("text that is not valid never reaches the design, and leaving it says why", async ({ page }) => {
  const before = await totals(page);
  for (const [name, keys, entry, why] of [
    ["Threshold", "2O", "25", "“2O” was not taken. Type a number."],
    ["Cooldown", "1:00", "45 min", "“1:00” was not taken."],
  ]) {
    await retype(field(cpuIn(page), name), keys);
    await expect(field(cpuIn(page), name)).toHaveValue(keys);
    expect(await totals(page)).toBe(before);
    await page.keyboard.press("Tab");
    await expect(field(cpuIn(page), name)).toHaveValue(entry);
    await expect(cpuIn(page)).toContainText(why);
  }
  await field(cpuIn(page), "Threshold").focus();
  for (const key of ["End", "Backspace", "Backspace", "Tab"]) await page.keyboard.press(key);
  const rule = await cpuInRule(page);
  expect([rule.metricTrigger.threshold, rule.scaleAction.cooldown]).toEqual([25, "PT45M"]);
  await expect(page.getByRole("button", { name: "Undo", exact: true })).toBeDisabled();
});

test("a time that does not exist leaves the time that was there", async ({ page }) => {
  await press(page, "+ Add condition");
  await retype(field(page, "Start time"), "25:00", "Tab");
  await expect(field(page, "Start time")).toHaveValue("08:00");
  const added = (await azure(page)).profiles.find((profile) => profile.name === "Working hours");
  expect(added.recurrence.schedule.hours).toEqual([8]);
});

test("Escape and Undo take back the typing, and not the edit before it", async ({ page }) => {
  await retype(field(cpuIn(page), "Window"), "20", "Tab");
  const threshold = field(cpuIn(page), "Threshold");
  for (const [keys, takeBack] of [
    ["12", () => page.keyboard.press("Escape")],
    ["2O", () => page.keyboard.press("Escape")],
    ["2O", () => page.keyboard.press("Control+z")],
    ["2O", () => press(page, "Undo")],
  ]) {
    await retype(threshold, keys);
    await takeBack();
    await expect(threshold).toHaveValue("25");
    await expect(cpuIn(page).getByRole("alert")).toHaveCount(0);
    await expect(field(cpuIn(page), "Window")).toHaveValue("20 min");
  }
  expect((await cpuInRule(page)).metricTrigger).toMatchObject({ threshold: 25, timeWindow: "PT20M" });
});

test("a zone that is typed and left is taken, or refused", async ({ page }) => {
  await press(page, "+ Add condition");
  const zone = field(page, "Time zone");
  for (const [typed, exported] of [
    ["Istanbul", "Turkey Standard Time"],
    ["UTC", "UTC"],
    ["India", "India Standard Time"],
    ["Eastern", "Eastern Standard Time"],
    ["PST", "Pacific Standard Time"],
    ["São Paulo", "E. South America Standard Time"],
    ["Atlantis", "E. South America Standard Time"],
    ["America", "E. South America Standard Time"],
  ]) {
    await retype(zone, typed, "Tab");
    await expect(zone).toHaveValue(exported);
    expect((await azure(page)).profiles[0].recurrence.schedule.timeZone).toBe(exported);
  }
  await expect(group(page, "Working hours").getByRole("alert")).toContainText("“America” was not taken");
});

test("an address or an id that is pasted as the name is understood", async ({ page }) => {
  const name = field(page, "Resource name");
  await name.fill("https://billing-bus.servicebus.windows.net:443/");
  await name.blur();
  await expect(name).toHaveValue("billing-bus");
  expect((await azure(page)).targetResourceUri).toBe("[resourceId('Microsoft.ServiceBus/namespaces', 'billing-bus')]");
  const id = "/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/shop/providers/Microsoft.Web/serverfarms/";
  await retype(name, `${id}front`);
  await expect(name).toBeFocused();
  await name.blur();
  await retype(name, "back", "Tab");
  expect((await azure(page)).targetResourceUri).toBe(`${id}back`);
});

test("numbers and durations are read as they were meant, or refused", async ({ page }) => {
  const cooldown = field(cpuIn(page), "Cooldown");
  await retype(cooldown, "1 30", "Tab");
  await expect(cooldown).toHaveValue("45 min");
  await retype(cooldown, "1,440", "Tab");
  await expect(cooldown).toHaveValue("1 day");
  await retype(field(page, "Price"), "$1.20", "Tab");
  await expect(field(page, "Price")).toHaveValue("1.2");
  await retype(field(page, "Price"), "1,000", "Tab");
  await expect(field(page, "Price")).toHaveValue("1.2");
  await expect(page.getByRole("alert").filter({ hasText: "1,000" })).toContainText("1000 or 1.000");
  await retype(field(page, "Peak load"), "-3", "Tab");
  await expect(field(page, "Peak load")).toHaveValue("9600");
});

test("a malformed address, queue, subscription or property is a finding", async ({ page }) => {
  await menu(page, "+ Add notification", "Webhook");
  await more(page, "More about this webhook");
  await press(page, "+ Add property");
  await more(page, "Details of the resource and the setting");
  await fill(page, { "Webhook address": "https://exa mple/hook", "E-mail address": "ops@@example.com", Queue: "my queue", "Subscription id": "prod" });
  await expect(finding(page, "invalid-name")).toHaveCount(5);
});

test("a double click acts once", async ({ page }) => {
  await menu(page, "+ Add notification", "E-mail address");
  await menu(page, "+ Add notification", "E-mail address");
  await field(page, "Remove this address").first().dblclick();
  await expect(field(page, "E-mail address")).toHaveCount(2);
  await example(page, "Out at 75% CPU, in at 25%");
  await finding(page, "short-scale-in-cooldown").locator(".link").first().dblclick();
  await press(page, "Undo");
  await expect(page.getByRole("button", { name: "Undo", exact: true })).toBeDisabled();
});

test("a negative amount keeps its direction while it is retyped", async ({ page }) => {
  await example(page, "Step bands on CPU");
  await retype(field(group(page, "cpu-low"), "Amount"), "02", "Tab");
  expect((await alibaba(page)).ScalingRules[1].AdjustmentValue).toBe(-2);
});

test("a refusal stays while other fields are edited", async ({ page }) => {
  await example(page, "Scale set on CPU");
  await retype(field(page, "Minimum"), "3x", "Tab");
  await retype(field(page, "Maximum"), "12", "Tab");
  await expect(page.getByText("“3x” was not taken")).toBeVisible();
  await retype(field(page, "Minimum"), "3", "Tab");
  await expect(page.getByText("was not taken")).toHaveCount(0);
});

test("typing 0 on the way does not turn remove into add", async ({ page }) => {
  await example(page, "Step bands on CPU");
  for (const amount of ["0", "2"]) await retype(field(group(page, "cpu-low"), "Amount"), amount, "Tab");
  expect((await alibaba(page)).ScalingRules[1].AdjustmentValue).toBe(-2);
});

test("a percentage that is typed as an amount is never a number of instances", async ({ page }) => {
  await example(page, "Step bands on CPU");
  await retype(field(group(page, "cpu-low"), "Amount"), "50%", "Tab");
  const rule = (await alibaba(page)).ScalingRules[1];
  expect([["PercentChangeInCapacity", -50], ["QuantityChangeInCapacity", -1]]).toContainEqual([rule.AdjustmentType, rule.AdjustmentValue]);
  await retype(field(page, "Maximum"), "50%", "Tab");
  await expect(page.getByText("“50%” was not taken").first()).toBeVisible();
});

test("Undo after a refusal leaves the edit before it", async ({ page }) => {
  await retype(field(cpuIn(page), "Threshold"), "20", "Tab");
  await retype(field(cpuIn(page), "Cooldown"), "soon", "Tab");
  await press(page, "Undo");
  await expect(page.getByText("was not taken")).toHaveCount(0);
  await expect(field(cpuIn(page), "Threshold")).toHaveValue("20");
});

test("a bare 300 as an Alibaba cooldown is not taken for minutes", async ({ page }) => {
  await example(page, "Step bands on CPU");
  await retype(field(page, "Default cooldown"), "300", "Tab");
  await expect(page.getByText("Type 300 s or 300 min.")).toBeVisible();
  await retype(field(page, "Default cooldown"), "120 s", "Tab");
  expect((await alibaba(page)).ScalingGroup.DefaultCooldown).toBe(120);
});
