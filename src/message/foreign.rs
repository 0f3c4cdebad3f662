//! Text that people will try and that is not opened, each with how to get something that opens.

use crate::choice::choice;

choice! {
    Foreign {
        Fenced = "fenced" => "This is wrapped in a Markdown code fence. Remove the lines of backticks.",
        State = "state" => "This is Terraform's own state file. Open the output of `terraform show -json` instead.",
        PowerShell = "powershell" => "This is a PowerShell script, which cannot be opened. Run it, and open the output of \
            `az monitor autoscale show`, or the JSON that the portal shows for the setting.",
        AzScript = "az-script" => "This is a script of az commands, which cannot be opened. Run it, and open the output of \
            `az monitor autoscale show`.",
        AliyunScript = "aliyun-script" => "This is a script of aliyun commands, which cannot be opened. Open the design's \
            task JSON, or the replies of the Describe calls.",
    }
}

impl Foreign {
    pub fn of(text: &str) -> Option<Self> {
        let lower = text.to_lowercase();
        let is_json = text.trim_start().starts_with(['{', '[']);
        let has = |word: &str| lower.contains(word);
        Some(if text.trim_start().starts_with("```") {
            Self::Fenced
        } else if is_json && has("\"terraform_version\"") && has("\"lineage\"") {
            Self::State
        } else if is_json {
            return None;
        } else if has("-azautoscale") || has("-azurermautoscale") {
            Self::PowerShell
        } else if has("az monitor autoscale") {
            Self::AzScript
        } else if has("aliyun ess ") {
            Self::AliyunScript
        } else {
            return None;
        })
    }
}
