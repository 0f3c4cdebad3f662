// What is guessed stays out of the exports, and each export says how it is deployed.
import { alibaba, expect, exported, field, fill, finding, group, menu, more, paste, press, retype, tab, test } from "./page.js";

test("each export shows how to look first and how to deploy", async ({ page }) => {
  await exported(page, "Bicep");
  await expect(page.locator(".commands")).toContainText(/what-if .*\.bicep.*group create .*\.bicep/s);
  await menu(page, "Examples", "Step bands on CPU");
  await exported(page, "aliyun script");
  await expect(page.locator(".commands")).toContainText("--dry-run");
  expect(await exported(page, "Terraform")).toContain("var.vswitch_ids");
  await more(page, "Details of the group");
  await retype(field(page, "vSwitches"), "vsw-a, vsw-b", "Tab");
  expect(await exported(page, "Terraform")).toContain('["vsw-a", "vsw-b"]');
});

test("a guessed size is marked, and exported only once it is typed", async ({ page }) => {
  await paste(page, JSON.stringify({ ScalingGroupId: "asg-1", ScalingRuleId: "asr-1", AdjustmentType: "TotalCapacity", AdjustmentValue: 5 }));
  const card = group(page, "Scaling group");
  await expect(card).toContainText("the name, minimum, maximum and cooldown");
  await retype(field(card, "Maximum"), "20", "Tab");
  await retype(field(card, "Minimum"), "3x", "Tab");
  await expect(card).toContainText("the name, minimum and cooldown");
  expect((await alibaba(page)).ScalingGroup).toEqual({ ScalingGroupId: "asg-1", MaxSize: 20 });
});

test("a campaign window adds its raise and its release in one step", async ({ page }) => {
  await menu(page, "Examples", "Step bands on CPU");
  await press(page, "+ Add campaign window");
  await fill(page, { "Campaign minimum": "12", "Campaign start": "2027-02-01 20:00", "Campaign end": "2027-02-01 02:00" });
  await press(page, "Add both tasks");
  await expect(page.getByText("end after it starts")).toBeVisible();
  await fill(page, { "Campaign end": "2027-02-02 02:00" });
  await press(page, "Add both tasks");
  const tasks = (await alibaba(page)).ScheduledTasks.map((task) => [task.LaunchTime, task.MinValue]);
  expect(tasks).toEqual([["2027-02-01T12:00Z", 12], ["2027-02-01T18:00Z", 4]]);
  await more(group(page, "campaign-end"), "More about this task");
  await press(group(page, "campaign-end"), "Delete task");
  await tab(page, "Preview");
  await expect(finding(page, "minimum-never-released")).toHaveCount(1);
});
