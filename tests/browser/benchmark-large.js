// How long large inputs hold the page up, and how much memory they take. scripts/benchmark runs it.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SITE, large, openLargeDesign, serve, watched } from "./benchmarking.js";

const scratch = mkdtempSync(join(tmpdir(), "scalewright-"));

/** Waits for the run, asks for it if the page wants that, and waits for whatever else is being worked out. */
async function settle(page) {
  await page.locator("[role=tabpanel]").waitFor();
  const ask = page.getByRole("button", { name: "Run it" });
  if (await ask.count()) await ask.click();
  await page.waitForFunction(() => !document.querySelector(".stale, .working, .outdated"), null, { polling: 100 });
}

/** Each tab in turn with an edit on it, and then a reload. */
async function use(page, step) {
  for (const name of ["Preview", "Schedule", "Activity", "Alternatives", "Export"]) {
    await step(name, async () => {
      await page.getByRole("tab", { name }).click();
      await settle(page);
      const field = page.locator("input[aria-label=Threshold], input[aria-label=Maximum]").first();
      await field.fill(String(Number(await field.inputValue()) + 1));
      await settle(page);
    });
  }
  await page.getByText("Saved in this browser").waitFor();
  await step("reload", () => page.reload().then(() => settle(page)));
}

const measure = (open) =>
  watched(async (page, step) => {
    await step("open", () => open(page).then(() => settle(page)));
    await use(page, step);
  });

/** 400 days, a row a minute, with CPU, memory and twelve other columns: 61 MB. */
function longTable() {
  const others = Array.from({ length: 12 }, (_, index) => `other ${index}`);
  const row = (_, minute) => {
    const wave = 50 + 40 * Math.sin((minute * Math.PI) / 720);
    const values = [wave, wave / 2, ...others.map((_, index) => 100 + ((minute * (index + 7)) % 899.37))].map((value) => value.toFixed(2));
    return [new Date(Date.UTC(2025, 0, 1, 0, minute)).toISOString().slice(0, 16), ...values].join();
  };
  writeFileSync(join(scratch, "long.csv"), [["time", "cpu", "memory", ...others].join(), ...Array.from({ length: 400 * 1440 }, row)].join("\n"));
  return join(scratch, "long.csv");
}

const cases = {
  "61 MB of metrics": async (page) => {
    await page.goto(SITE);
    await page.getByRole("button", { name: "Use my metrics" }).click();
    await page.getByRole("dialog").locator("input[type=file]").first().setInputFiles(longTable());
    await page.getByLabel("Recorded at").fill("4");
    await page.getByRole("button", { name: "Use these metrics" }).click();
  },
};
if (process.env.SCALEWRIGHT_SHARED) {
  for (const name of ["alarms400", "cron250x365", "quota400", "r3000"]) {
    cases[name] = (page) => page.goto(`${SITE}#${large(`${name}.link`).toString().trim().split("#").at(-1)}`);
  }
  for (const name of ["48-edited-parameters", "eight-conditions-30-days"]) {
    cases[name] = async (page) => {
      await page.goto(SITE);
      await settle(page);
      await openLargeDesign(page, name);
    };
  }
} else {
  console.error("SKIPPED the large designs: SCALEWRIGHT_SHARED is not set");
}

const server = await serve();
try {
  for (const [name, open] of Object.entries(cases).filter(([name]) => name.includes(process.argv[2] ?? ""))) {
    console.log(JSON.stringify({ [name]: await measure(open) }, null, 2));
  }
} finally {
  server.kill();
  rmSync(scratch, { recursive: true });
}
