import { defineConfig } from "@playwright/test";

// Under a sub-path, as on most static hosts.
const baseURL = "http://localhost:8123/team/scalewright/";

export default defineConfig({
  testDir: ".",
  // These limits only end a test that is stuck. Speed is for the benchmark.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 2,
  fullyParallel: true,
  reporter: "list",
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    timezoneId: "UTC",
    actionTimeout: 30_000,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
  webServer: { command: "node ../../scripts/static-server.mjs ../../dist 8123 /team/scalewright/", url: baseURL },
});
