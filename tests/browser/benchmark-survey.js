// A survey of the archive that the first argument names, in the page. scripts/benchmark runs it.
import { SITE, serve, watched } from "./benchmarking.js";

const server = await serve();
const steps = await watched(async (page, step) => {
  const until = (test) => page.waitForFunction(test, null, { polling: 50 });
  await page.goto(SITE);
  await page.getByText("Open", { exact: true }).click();
  await page.getByRole("button", { name: "Survey an estate…" }).click();
  await step("before", () => page.getByRole("group", { name: "The script" }).waitFor());
  const drop = () => page.locator(".survey input[type=file]").first().setInputFiles(process.argv[2]);
  await step("first rows", () => drop().then(() => until(() => document.querySelector(".estate td"))), { pause: 0 });
  await step("the rest of the table", () => until(() => !document.querySelector(".judged").textContent.includes("So far")), { pause: 0 });
  await step("all savings", () => until(() => document.querySelector(".judged[aria-busy=false]")));
});
console.log(JSON.stringify({ survey: steps }, null, 2));
server.kill();
