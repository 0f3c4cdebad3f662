//! Text that people will try and that is not opened, each with what it is and how to get something that opens.

/// `None` if it is nothing known.
pub fn explanation(text: &str) -> Option<&'static str> {
    let lower = text.to_lowercase();
    let is_json = text.trim_start().starts_with(['{', '[']);
    let has = |word: &str| lower.contains(word);
    Some(if text.trim_start().starts_with("```") {
        "This is wrapped in a Markdown code fence. Remove the lines of backticks."
    } else if has("rostemplateformatversion") || has("aliyun::ess::") {
        "This is a ROS template, which cannot be opened. Create the stack, and open the replies of `aliyun ess \
         DescribeScalingGroups`, `DescribeScalingRules`, `DescribeAlarms` and `DescribeScheduledTasks`."
    } else if is_json && has("\"terraform_version\"") && has("\"lineage\"") {
        "This is Terraform's own state file. Open the output of `terraform show -json` instead."
    } else if is_json && has("\"azurerm_monitor_autoscale_setting\"") && has("\"resource\"") {
        "Terraform's JSON syntax is not read. Open the output of `terraform show -json` for a plan of it."
    } else if is_json {
        return None;
    } else if has("-azautoscale") || has("-azurermautoscale") {
        "This is a PowerShell script, which cannot be opened. Run it, and open the output of `az monitor autoscale \
         show`, or the JSON that the portal shows for the setting."
    } else if has("az monitor autoscale") {
        "This is a script of az commands, which cannot be opened. Run it, and open the output of `az monitor \
         autoscale show`."
    } else if has("aliyun ess ") {
        "This is a script of aliyun commands, which cannot be opened. Open the design's task JSON, or the replies \
         of the Describe calls."
    } else {
        return None;
    })
}
