// The metrics dialog shows what it read, asks where it cannot know, and keeps each answer.
import { download, expect, exported, field, fill, finding, group, openFiles, picture, press, tab, test } from "./page.js";

const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const use = (page) => page.getByRole("button", { name: "Use these metrics" });
const firstRows = (page) => group(page, "The first rows, as understood");
const load = async (page) => JSON.parse(await exported(page, "Design file")).load;

async function choose(page, text) {
  await press(page, "Use my metrics");
  await page.getByRole("dialog").locator("input[type=file]").first().setInputFiles(file("metrics.csv", text));
}

/** A row a minute from 09:00 on 4 January 2027. */
function table(values) {
  const time = (minute) => new Date(Date.UTC(2027, 0, 4, 9, minute)).toISOString();
  return ["time,cpu", ...values.map((value, minute) => `${time(minute)},${value}`)].join("\n");
}

test("each answer can be changed, keeps the others, and decides the clock of the chart for good", async ({ page }) => {
  await choose(page, "when;left;right\n03/02/2027 09:00;10;1.520\n03/02/2027 09:05;20;950");
  await press(page, "Month first");
  await press(page, "A comma");
  await expect(firstRows(page)).toContainText("Tue 2 Mar 2027 09:00101,520");
  await expect(use(page)).toBeDisabled();
  await field(page, "Column").first().selectOption("2. left");
  await fill(page, { "Recorded at": "2", "Time zone of the file": "Tokyo" });
  await page.keyboard.press("Enter");
  await fill(page, { "Date order": "day first" });
  await expect(firstRows(page)).toContainText("Wed 3 Feb 2027 09:00101,520");
  await expect(page.getByRole("img", { name: "left over time" })).toBeVisible();
  await use(page).click();
  await expect(page.locator(".status")).toHaveText("Saved in this browser");
  await page.reload();
  await expect(field(page, "Time zone of the workload")).toHaveValue("Asia/Tokyo");
  const { recording, series } = await load(page);
  expect([recording.start, recording.columns[series[0].curve.recorded.column].values]).toEqual(["2027-02-03T00:00:00", [10, 20]]);
});

test("a zone that does not exist stops the import", async ({ page }) => {
  await choose(page, "time,cpu\n2027-01-04 09:00,10");
  await fill(page, { "Recorded at": "2" });
  await expect(use(page)).toBeEnabled();
  await fill(page, { "Time zone of the file": "Atlantis" });
  await page.keyboard.press("Tab");
  await expect(page.getByRole("dialog")).toContainText("“Atlantis” was not taken");
  await expect(use(page)).toBeDisabled();
});

test("pinned minutes count as overload, raise a finding, and the recording can be shown", async ({ page }) => {
  await choose(page, table([...Array(5).fill(100), ...Array(55).fill(20)]));
  await fill(page, { "Recorded at": "8" });
  await use(page).click();
  await expect(finding(page, "load-saturated")).toContainText("5 min");
  await expect(page.locator(".totals")).toContainText("at least");
  const before = await picture(page);
  await page.getByLabel("Show the recording").check();
  await expect.poll(() => picture(page)).not.toBe(before);
});

test("overload never stands beside a bare all-clear", async ({ page }) => {
  await fill(page, { "Shape of the traffic": "Sudden spike" });
  await expect(page.locator(".totals .fail")).toBeVisible();
  await expect(page.locator(".findings h2")).toContainText("No errors or warnings, but overloaded");
});

test("a template and its metrics open together", async ({ page }) => {
  await tab(page, "Export");
  const template = (await download(page)).bytes.toString();
  await openFiles(page, file("cpu.csv", table([30, 40])), file("main.json", template));
  await fill(page, { "Recorded at": "2" });
  await use(page).click();
  expect(await exported(page, "Opened file")).toBe(template);
  expect((await load(page)).recording.columns[0].values).toEqual([30, 40]);
});

test("reading can be cancelled, and the design stays as it was", async ({ browser, baseURL }) => {
  const page = await browser.newPage({ baseURL, serviceWorkers: "block" });
  await page.route("**/*worker_bg.wasm", () => {});
  await page.goto("./");
  await choose(page, table([30, 40]));
  await press(page, "Cancel");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect(use(page)).toHaveCount(0);
});
