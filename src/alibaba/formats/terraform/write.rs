//! The group as Terraform for the alicloud provider, made from the parameters of the task JSON.

use std::collections::HashMap;

use serde_json::Value;

use super::{ALARM_TYPE, Addresses, GROUP, RULE_TYPE, TASK_TYPE, tree, updates};
use crate::alibaba::formats::Selection;
use crate::alibaba::formats::tasks::{self, ACCOUNT, REGION};
use crate::alibaba::{Alarm, Field, Group, Notification, Repeat, Rule, RuleRef, Task};
use crate::finding::Id;
use crate::message::{Effect, Irreplaceable, Undeployable};
use crate::source::Written;
use crate::source::hcl::{self, Block};
use crate::source::terraform::names::from_api;
use crate::words::quoted;

/// Effective periods came with the first, and a notification's time zone with the second.
const VERSIONS: [&str; 2] = ["1.231.0", "1.240.0"];

pub fn write(group: &Group, only: Option<Id>) -> Result<Written, String> {
    let mut selection = group.select(only);
    selection.require_rules()?;
    selection.rules.iter().try_for_each(|rule| tree::require_expressible(group, rule))?;
    group.require_unswitched(only)?;
    if only.is_none() && !group.removed_items().is_empty() {
        return Err(Undeployable::Unmanaged(group.removed_items()).into());
    }
    let mut notes = group.export_notes();
    selection.tasks.retain(|task| {
        let is_safe = task.enabled || group.live_id(task.id).is_some();
        let note = format!(
            "The disabled task {} is left out, since the provider would create it enabled.",
            quoted(&task.name)
        );
        notes.extend((!is_safe).then_some(note));
        is_safe
    });
    let (arguments, effects) = as_applied(group, &selection, only)?;
    let mut writer = Writer { group, arguments, group_id: String::new(), blocks: Vec::new(), notes };
    writer.provider(&selection);
    writer.own_group(group.is_declared(only));
    selection.rules.iter().for_each(|rule| writer.rule(rule));
    selection.alarms.iter().for_each(|alarm| writer.alarm(alarm));
    selection.tasks.iter().for_each(|task| writer.task(task));
    selection.notifications.iter().for_each(|notification| writer.notification(notification));
    let has_zone = selection.notifications.iter().any(|notification| !notification.kept.is_empty());
    let source = format!(
        "{{\n      source  = \"aliyun/alicloud\"\n      version = \">= {}\"\n    }}",
        VERSIONS[usize::from(has_zone)]
    );
    let mut terraform = Block::new("terraform");
    terraform.children.push(Block::new("required_providers").with("alicloud", source));
    let text = format!("{}\n{}", terraform.text(), writer.blocks.join("\n"));
    Ok(Written { text, notes: writer.notes, effects })
}

/// Holds the file to the provider's rules, against what is live. Gives each item's arguments as they must be written.
fn as_applied(
    group: &Group,
    selection: &Selection,
    only: Option<Id>,
) -> Result<(HashMap<Id, Value>, Vec<Effect>), Undeployable> {
    let ids =
        |kind: &str, ids: Vec<Id>| ids.into_iter().map(|id| (id, format!("{kind}.{id}"))).collect::<Vec<_>>();
    let items = [
        ids(RULE_TYPE, selection.rules.iter().map(|own| own.id).collect()),
        ids(ALARM_TYPE, selection.alarms.iter().map(|own| own.id).collect()),
        ids(TASK_TYPE, selection.tasks.iter().map(|own| own.id).collect()),
    ];
    let addresses = Addresses { items: items.concat().into_iter().collect(), ..Addresses::default() };
    let of = |group: &Group, is_wanted: &dyn Fn(Id) -> bool| -> Value {
        let tree = tree::tree(group, &addresses);
        let wanted = addresses.items.iter().filter(|(id, _)| is_wanted(**id));
        wanted.map(|(_, address)| (address.clone(), tree[address].clone())).collect()
    };
    let as_read = group.live().and_then(|live| live.as_read.as_deref()).unwrap_or(group);
    let (now, mut goal) = (of(as_read, &|id| group.live_id(id).is_some()), of(group, &|_| true));
    let update =
        updates::update(&now, &mut goal, (!group.guesses(Field::Cooldown)).then_some(group.cooldown))?;
    if let Some(replacement) = update.replacements.first() {
        return Err(replacement.refusal(Irreplaceable::Imported));
    }
    let effects = match group.live() {
        Some(live) => {
            if live.desired.is_some() && group.desired.is_none() && group.is_declared(only) {
                return Err(Undeployable::SentAsZero(updates::SIZES[0].to_owned()));
            }
            let on_sizes = group.effect_on_sizes(only).filter(|_| group.is_declared(only));
            vec![Effect::ImportsGroup, on_sizes.unwrap_or(Effect::KeepsSize)]
        }
        None if group.is_declared(only) && !group.id.is_empty() => vec![Effect::ImportsGroup],
        None => vec![group.effect_of_creating(only)],
    };
    Ok((addresses.items.iter().map(|(id, address)| (*id, goal[address].take())).collect(), effects))
}

struct Writer<'a> {
    group: &'a Group,
    /// Of each item.
    arguments: HashMap<Id, Value>,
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

    fn item(&mut self, kind: &str, id: Id, mut body: Block) {
        // What an import must say outright, since the provider would keep the old value or send a 0.
        for (name, value) in ["cooldown", "effective"].map(|name| (name, &self.arguments[&id][name])) {
            if !value.is_null() && body.values.iter().all(|(own, _)| own != name) {
                body.set(name, hcl::expression(value, &mut hcl::quote));
            }
        }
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
        let is_edited = |size: &str| group.edited_sizes().contains(&size);
        let moves = |size: &&str| *size == "desired_capacity" || group.moving_sizes().contains(size);
        let moving =
            updates::SIZES.into_iter().filter(moves).filter(|size| !is_edited(size)).map(str::to_owned);
        let unguarded = updates::SIZES.into_iter().filter(moves).filter(|size| is_edited(size));
        self.notes.extend(unguarded.map(|size| {
            format!("After the first apply, add {size} to ignore_changes, or every apply sets it again.")
        }));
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
