//! The group as Terraform for the alicloud provider, made from the parameters of the task JSON.

use serde_json::Value;

use super::{GROUP, RULE_TYPE, tree};
use crate::alibaba::formats::Selection;
use crate::alibaba::formats::tasks::{self, ACCOUNT, REGION};
use crate::alibaba::{Alarm, Group, Notification, Repeat, Rule, RuleRef, Task};
use crate::finding::Id;
use crate::source::Written;
use crate::source::hcl::{self, Block};
use crate::source::terraform::names::from_api;
use crate::words::quoted;

/// Effective periods came with this version.
const PROVIDER: &str = r#"terraform {
  required_providers {
    alicloud = {
      source  = "aliyun/alicloud"
      version = ">= 1.231.0"
    }
  }
}
"#;

pub fn write(group: &Group, only: Option<Id>) -> Result<Written, String> {
    let selection = group.select(only);
    selection.require_rules()?;
    let mut writer =
        Writer { group, group_id: String::new(), blocks: Vec::new(), notes: group.export_notes() };
    writer.provider(&selection);
    writer.own_group(only.is_none() && group.guessed_fields().is_empty());
    selection.rules.iter().for_each(|rule| writer.rule(rule));
    selection.alarms.iter().for_each(|alarm| writer.alarm(alarm));
    selection.tasks.iter().for_each(|task| writer.task(task));
    selection.notifications.iter().for_each(|notification| writer.notification(notification));
    let text = format!("{PROVIDER}\n{}", writer.blocks.join("\n"));
    Ok(Written { text, notes: writer.notes })
}

struct Writer<'a> {
    group: &'a Group,
    /// The expression for the group's id.
    group_id: String,
    blocks: Vec<String>,
    notes: Vec<String>,
}

/// What stands for a reference in an argument. No name or description can hold it.
const REFERENCE: char = '\0';

fn block(arguments: &Value) -> Block {
    Block::of("", arguments, &mut |text| {
        text.strip_prefix(REFERENCE)
            .filter(|reference| is_reference(reference))
            .map_or_else(|| hcl::quote(text), str::to_owned)
    })
}

fn is_reference(text: &str) -> bool {
    text.starts_with(RULE_TYPE) && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}

impl Writer<'_> {
    /// Returns the expression for it.
    fn variable(&mut self, name: &str, kind: &str) -> String {
        self.blocks.push(Block::new(format!("variable \"{name}\"")).with("type", kind).text());
        format!("var.{name}")
    }

    /// One that exists is imported, since creating it again would fail or double it.
    fn resource(&mut self, kind: &str, label: &str, body: Block, live_id: Option<&str>) {
        let head = format!("resource \"alicloud_ess_{kind}\" \"{label}\"");
        self.blocks.push(Block { head, ..body }.text());
        if let Some(id) = live_id {
            let import = Block::new("import").with("to", format!("alicloud_ess_{kind}.{label}"));
            self.blocks.push(import.with("id", hcl::quote(id)).text());
        }
    }

    fn item(&mut self, kind: &str, id: Id, body: Block) {
        self.resource(kind, &tree::label(self.group, id), body, self.group.live_id(id));
    }

    fn ari(&self, rule: &RuleRef) -> String {
        match rule {
            RuleRef::Rule(id) => format!("{REFERENCE}{RULE_TYPE}.{}.ari", tree::label(self.group, *id)),
            RuleRef::Absent(ari) => ari.clone(),
        }
    }

    fn provider(&mut self, selection: &Selection) {
        let region = match self.group.region.as_str() {
            "" => self.variable("region", "string"),
            region => hcl::quote(region),
        };
        self.blocks.push(Block::new("provider \"alicloud\"").with("region", region).text());
        if selection.notifications.iter().any(|notification| notification.arn.contains(ACCOUNT)) {
            self.blocks.push("data \"alicloud_account\" \"current\" {}\n".to_owned());
        }
    }

    fn own_group(&mut self, is_declared: bool) {
        let group = self.group;
        let live_id = Some(group.id.as_str()).filter(|id| !id.is_empty());
        if !is_declared {
            self.group_id = live_id.map_or_else(|| self.variable("scaling_group_id", "string"), hcl::quote);
            self.notes.push(
                "The group itself is not declared here. It must exist, and none of its own settings change."
                    .to_owned(),
            );
            return;
        }
        let mut body = block(&from_api(&tasks::own_parameters(group), GROUP));
        body.values.retain(|(name, _)| !name.starts_with("vswitch_id"));
        let vswitches = match group.vswitches() {
            none if none.is_empty() => self.variable("vswitch_ids", "list(string)"),
            ids => hcl::list(ids.iter().map(|id| hcl::quote(id))),
        };
        body.set("vswitch_ids", vswitches);
        // Otherwise each apply would undo what the tasks have done.
        let is_edited = group.live().is_some_and(|live| live.desired != group.desired);
        let mut moving = Vec::from_iter((!is_edited).then(|| "desired_capacity".to_owned()));
        if group.is_resized_on_schedule() {
            let live = group.live();
            moving
                .extend(live.is_none_or(|live| live.minimum == group.minimum).then(|| "min_size".to_owned()));
            moving
                .extend(live.is_none_or(|live| live.maximum == group.maximum).then(|| "max_size".to_owned()));
            self.notes.push("Scheduled tasks change the group's bounds, so Terraform ignores later changes to those that ignore_changes lists.".to_owned());
        }
        let mut lifecycle = Block::new("lifecycle").with("ignore_changes", hcl::list(moving));
        if live_id.is_some() {
            lifecycle.set("prevent_destroy", "true");
            self.notes.push("The group is imported. Settings that this design does not hold, such as tags and server groups, show in the plan as removed: add them to the file first.".to_owned());
        } else {
            self.notes.push("The group needs a scaling configuration before it can be enabled.".to_owned());
        }
        body.children.push(lifecycle);
        self.resource("scaling_group", "this", body, live_id);
        "alicloud_ess_scaling_group.this.id".clone_into(&mut self.group_id);
    }

    fn rule(&mut self, rule: &Rule) {
        self.notes.extend(tree::inexpressible(self.group, rule));
        self.item(
            "scaling_rule",
            rule.id,
            block(&tree::rule(self.group, rule)).with("scaling_group_id", &self.group_id),
        );
    }

    fn alarm(&mut self, alarm: &Alarm) {
        let body = block(&tree::alarm(self.group, alarm, &|rule| self.ari(rule), false));
        self.item("alarm", alarm.id, body.with("scaling_group_id", &self.group_id));
    }

    fn task(&mut self, task: &Task) {
        let mut body = block(&tree::task(self.group, task, &|rule| self.ari(rule)));
        if task.action.rule().is_none() {
            body.set("scaling_group_id", &self.group_id);
        }
        if task.repeat != Repeat::Once && task.until.is_none() {
            self.notes.push(format!(
                "The provider wants an end for a task that repeats, and {} has none.",
                quoted(&task.name)
            ));
        }
        self.item("scheduled_task", task.id, body);
    }

    fn notification(&mut self, notification: &Notification) {
        let with_references = |text: &str| {
            hcl::quote(text)
                .replace(REGION, "${var.region}")
                .replace(ACCOUNT, "${data.alicloud_account.current.id}")
        };
        let body =
            Block::of("", &tree::notification(self.group, notification), &mut |text| with_references(text))
                .with("scaling_group_id", &self.group_id);
        let is_live = self.group.live_id(notification.id) == Some(&notification.arn);
        let live_id = is_live.then(|| format!("{}:{}", self.group.id, notification.arn));
        self.resource("notification", &format!("notification_{}", notification.id), body, live_id.as_deref());
    }
}
