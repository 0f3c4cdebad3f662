// Work that would hold the page up goes to the worker. How long it takes is for the benchmark.
import { azure, expect, exported, field, fill, group, holdWork, jsonFile, openFiles, press, tab, test, totals, verdict } from "./page.js";

/** The opening example over 400 days, with `count` scale-out rules that each have a window of their own. */
async function crowded(page, count) {
  const design = JSON.parse(await exported(page, "Design file"));
  const [profile] = design.policy.azure.profiles;
  profile.rules = Array.from({ length: count }, (_, index) => ({ ...profile.rules[0], id: 100 + index, window: 300 + 60 * index }));
  Object.assign(design.policy.azure, { profiles: [profile], editing: undefined });
  design.load.minutes = 400 * 1440;
  await tab(page, "Preview");
  return jsonFile("crowded.json", design);
}

test("the last result stays in view, marked as stale, and nothing stale can be exported", async ({ page }) => {
  await openFiles(page, await crowded(page, 10));
  await expect(page.locator(".totals")).toContainText("scale actions");
  await expect(field(page, "Design name")).toBeVisible();
  await expect(field(page, "Threshold")).toHaveCount(10);
  await expect(page.locator(".app")).not.toHaveClass(/stale/);
  const before = await totals(page);
  let release = await holdWork(page);
  await field(page, "Threshold").first().fill("5");
  await expect(page.getByText("What is shown is from before your last change")).toBeVisible();
  expect(await page.locator(".totals").innerText()).toBe(before);
  await release();
  await expect.poll(() => totals(page)).not.toBe(before);

  await azure(page);
  release = await holdWork(page);
  await field(page, "Threshold").first().fill("6");
  await expect(page.getByRole("button", { name: /^Download/ })).toBeDisabled();
  await release();
  expect((await azure(page)).profiles[0].rules[0].metricTrigger.threshold).toBe(6);
});

test("a run that was cancelled waits until it is asked for", async ({ page }) => {
  await openFiles(page, await crowded(page, 10));
  await expect(field(page, "Threshold")).toHaveCount(10);
  const release = await holdWork(page);
  await field(page, "Threshold").first().fill("5");
  await press(page, "Cancel");
  await release();
  await expect(page.locator(".app")).toHaveClass(/stale/);
  await press(page, "Run it");
  await expect(page.locator(".app")).not.toHaveClass(/stale/);
});

for (const [megabytes, atOnce] of [[20, ["Explain", "TryScenarios"]], [200, ["Explain"]]]) {
  test(`after a run of ${megabytes} MB, ${atOnce.length} of two studies start at once`, async ({ page }) => {
    await page.evaluate(async (memory) => {
      // A pool of its own, whose workers answer when the test says so.
      const { startWork } = await import("./work.js?alone");
      const sent = new Map();
      const answer = (name) => sent.get(name).onmessage({ data: { kind: "answer", bytes: new Uint8Array(), memory } });
      window.Worker = class {
        postMessage(message) {
          if (!message.name) this.onmessage();
          else if (message.bytes.length === 0) sent.set(message.name, this);
        }
        terminate() {}
      };
      Object.assign(window, { sent, answer, begin: (name) => startWork(name, new Uint8Array(), [], name === "Run", ["Explain", "TryScenarios"].includes(name), () => {}) });
      window.begin("Run");
    }, megabytes * 2 ** 20);
    const sent = () => page.evaluate(() => [...window.sent.keys()].toSorted());
    await expect.poll(sent).toEqual(["Run"]);
    await page.evaluate(() => {
      window.answer("Run");
      window.sent.clear();
      ["Explain", "TryScenarios", "WriteExport"].forEach(window.begin);
    });
    await expect.poll(sent).toEqual([...atOnce, "WriteExport"]);
    await page.evaluate(() => window.answer("Explain"));
    await expect.poll(sent).toEqual(["Explain", "TryScenarios", "WriteExport"]);
  });
}

test("only the cards in view are drawn, and the last can be reached and edited", async ({ page }) => {
  await openFiles(page, await crowded(page, 200));
  const last = page.locator(".lazy .lazy").last();
  await expect(page.locator(".lazy .lazy")).toHaveCount(200);
  expect(await field(page, "Threshold").count()).toBeLessThan(60);
  await last.scrollIntoViewIfNeeded();
  await fill(last, { Threshold: "91" });
  expect((await azure(page)).profiles[0].rules[199].metricTrigger.threshold).toBe(91);
});

test("a parameter of a large template is applied when its field is left", async ({ page }) => {
  const template = JSON.parse(await exported(page, "ARM template"));
  template.parameters = { ...template.parameters, high: { type: "int" } };
  template.metadata = { padding: "x".repeat(200_000) };
  template.resources.at(-1).properties.profiles[0].rules[0].metricTrigger.threshold = "[parameters('high')]";
  await openFiles(page, jsonFile("main.json", template));
  const value = field(page.getByRole("group", { name: "high" }), "Parameter value");
  await value.fill("8O");
  await value.press("Tab");
  await expect(group(page, "high").getByRole("alert")).toContainText("8O");
  await value.fill("80");
  await tab(page, "Export");
  await expect(group(page, "Format")).toContainText("Its parameters");
  expect((await azure(page)).profiles[0].rules[0].metricTrigger.threshold).toBe(80);
});

test("without its worker the page says to reload, and the design can still be downloaded", async ({ browser, baseURL }) => {
  const page = await browser.newPage({ baseURL, serviceWorkers: "block" });
  await page.route("**/*worker*", (route) => route.fulfill({ status: 404 }));
  await page.goto("./");
  await expect(verdict(page)).toContainText("could not be checked");
  await tab(page, "Export");
  await expect(page.getByRole("tabpanel").getByText("The site may have been updated")).toBeVisible();
  expect(JSON.parse(await exported(page, "Design file")).scalewright).toBe(3);
});
