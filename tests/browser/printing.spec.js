// The review document of a usual design prints to two pages, and asks for nothing from outside.
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { download, example, expect, group, press, tab, test } from "./page.js";

for (const title of [/business hours/i, /step bands/i]) {
  test(`the review of ${title.source} fits two pages`, async ({ page, context }, info) => {
    await example(page, title);
    await tab(page, "Export");
    await press(group(page, "Format"), "Review document");
    writeFileSync(info.outputPath("review.html"), (await download(page)).bytes);
    const [reader, requests] = [await context.newPage(), []];
    reader.on("request", (request) => requests.push(request.url()));
    await reader.goto(pathToFileURL(info.outputPath("review.html")).href);
    for (const format of ["A4", "Letter"]) {
      const pages = (await reader.pdf({ format })).toString("latin1").match(/\/Type \/Page\b/g);
      expect(pages.length).toBeLessThanOrEqual(2);
    }
    expect([requests.length, await reader.locator("svg polyline").count() > 2]).toEqual([1, true]);
  });
}
