// What every browser test uses: a page that fails on any error, and the things that a user does on it.
import { test as base, expect } from "@playwright/test";
import { readFileSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";

export { expect };

export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => !/^blob:/.test(request.url()) && !request.url().startsWith(baseURL) && faults.push(request.url()));
    await visit(page);
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function visit(page, address = "./") {
  await page.clock.setFixedTime("2027-01-01T12:00:00Z");
  await page.goto(address);
  await settled(page);
  return page;
}

/** Waits until the run and its checks have caught up with the design. */
export const settled = (page) => page.locator("[role=tabpanel][aria-busy=false]").waitFor();

/** The path of a public sample file. Without them the test is skipped, and says so. */
export function shared(path) {
  if (!process.env.SCALEWRIGHT_SHARED) console.error(`SKIPPED ${test.info().title}: SCALEWRIGHT_SHARED is not set`);
  test.skip(!process.env.SCALEWRIGHT_SHARED, "SCALEWRIGHT_SHARED is not set");
  return join(process.env.SCALEWRIGHT_SHARED, "corpus", path);
}

export const fixture = (path) => fileURLToPath(new URL(`../fixtures/${path}`, import.meta.url));

export const jsonFile = (name, content) => ({ name, mimeType: "application/json", buffer: Buffer.from(JSON.stringify(content)) });
export const parametersFile = (values) =>
  jsonFile("main.parameters.json", { parameters: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])) });

export const field = (scope, name) => scope.getByLabel(name, { exact: true });
export const group = (scope, name) => scope.getByRole("group", { name, exact: true });
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
export const tab = (page, name) => page.getByRole("tab", { name }).click();
export const finding = (page, code) => page.locator(`.findings [data-code="${code}"]`);
export const totals = (page) => settled(page).then(() => page.locator(".totals").innerText());
export const verdict = (page) => page.getByRole("region", { name: "Verdict" });
export const picture = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
export const cpuIn = (page) => group(page, "Scale in on CPU");
export const more = (scope, name) => field(scope, name).first().click();

export async function menu(page, title, item) {
  await page.getByText(title, { exact: true }).click();
  await press(page, item);
}

export async function example(page, name) {
  await page.getByText("Open", { exact: true }).click();
  await page.locator(".menu[open] button", { hasText: name }).click();
}

export async function emptyPolicy(page, kind) {
  await press(page, "New");
  await menu(page, "Start from an empty policy", kind);
}

export const showSaved = (page) => menu(page, "Open", "Saved designs…");
export const showOpening = (page) => menu(page, "Open", "Files or a folder…");
export const unfold = (page, title) => page.locator("summary", { hasText: title }).click();
export const showCurves = (page) => unfold(page, "How each metric follows the traffic");

/** Types into fields and picks from lists, by their names. */
export async function fill(scope, values) {
  for (const [name, value] of Object.entries(values)) {
    const control = field(scope, name);
    const isList = await control.evaluate((element) => element.tagName === "SELECT");
    await (isList ? control.selectOption({ label: value }) : control.fill(value));
    if (name.startsWith("Time zone")) await control.press("Enter");
  }
}

/** Types over a field key by key, and then presses `leave` if it is given. */
export async function retype(control, text, leave) {
  await control.selectText();
  await control.page().keyboard.type(text);
  if (leave) await control.page().keyboard.press(leave);
}

export async function rename(page, text) {
  await fill(page, { "Design name": text });
  await expect(page.locator(".status")).toHaveText("Saved in this browser");
}

export async function savedNames(page) {
  await showSaved(page);
  await group(page, "Saved designs").waitFor();
  return (await group(page, "Saved designs").locator("td:first-child button").allInnerTexts()).sort();
}

export async function openFiles(page, ...files) {
  await showOpening(page);
  await page.getByRole("dialog").locator("input[type=file]").first().setInputFiles(files);
}

/** Drops it as a file manager would, through the browser's own handling of drags. */
export async function dropFolder(page, folder) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 700, y: 300, data });
}

export const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((path) => !path.includes("/.git/"))
      .map((path) => [relative(folder, path), readFileSync(path, "utf8")]),
  );

export async function paste(page, text) {
  await showOpening(page);
  await field(page, "Or paste it here").fill(text);
  await press(page, "Open pasted text");
}

export async function download(scope) {
  const button = scope.getByRole("button", { name: /^Download/ });
  let file;
  // The button is switched off while the text is written again, and that can begin in the middle of a click.
  await expect(async () => {
    [file] = await Promise.all([button.page().waitForEvent("download", { timeout: 15_000 }), button.click()]);
  }).toPass({ timeout: 40_000 });
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

export async function exported(page, format) {
  await tab(page, "Export");
  await press(group(page, "Format"), format);
  return (await download(page)).bytes.toString();
}

/** The properties of the autoscale setting in a new template. */
export const azure = async (page) => JSON.parse(await exported(page, "ARM template")).resources.at(-1).properties;
export const alibaba = async (page) => JSON.parse(await exported(page, "Task JSON"));

export async function history(page) {
  await tab(page, "Activity");
  return group(page, "Run history").innerText();
}

/** From a point of one element to a point of another. Each is the element, and shares of its width and height. */
export async function dragBetween(page, from, to) {
  const point = async ([area, x, y = 0.5]) => {
    const box = await area.boundingBox();
    return [box.x + x * box.width, box.y + y * box.height];
  };
  const [start, end] = [await point(from), await point(to)];
  await page.mouse.move(...start);
  await page.mouse.down();
  await page.mouse.move(...end, { steps: 6 });
  await page.mouse.up();
}

export const drag = (page, area, from, to) => dragBetween(page, [area, ...from], [area, ...to]);

/** Keeps jobs from the workers until the returned function is called. */
export async function holdWork(page) {
  await page.evaluate(() => {
    const [post, held] = [Worker.prototype.postMessage, []];
    Worker.prototype.postMessage = function (...message) { held.push(() => post.apply(this, message)); };
    window.release = () => {
      Worker.prototype.postMessage = post;
      held.forEach((send) => send());
    };
  });
  return () => page.evaluate(() => window.release());
}

/** Gives a metric a steady value that ignores capacity. */
export async function holdSteady(page, metric, value) {
  await fill(group(page, `${metric} curve`), { Curve: "has its own curve", "Highest value": value });
}
