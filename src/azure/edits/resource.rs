//! Edits to the setting's own fields, and to the resource that it scales.

use super::{Scaling, Value};
use crate::azure::symbolic::{self, GROUP, SUBSCRIPTION};
use crate::azure::target::{self, Named};
use crate::azure::{Kind, Predictive, Setting, catalogue};
use crate::choice::Choice;
use crate::edit::{Applied, Refusal};
use crate::words;

impl Setting {
    pub(super) fn set_own(&mut self, value: Value) -> Result<Applied, Refusal> {
        let (old_kind, was_assumed) = (self.target.kind, self.target.assumed);
        let predictive = self.predictive.unwrap_or_default();
        let is_named_after_target = self.name == Setting::usual_name(self.target.name());
        let old_target = self.target.name().to_owned();
        match value {
            Value::Name(name) => self.name = name,
            Value::Location(location) => self.location = location,
            Value::Tags(tags) => self.tags = tags,
            Value::Scaling(scaling) => self.set_scaling(scaling),
            Value::ManualSize(size) => self.manual = Some(size),
            Value::TargetName(text) => self.set_target(None, &text)?,
            Value::TargetId(text) => match target::named_by(&text) {
                Some(Named::Id(id)) => self.target.set_id(&id),
                _ if symbolic::is_symbolic(&text) => self.target.set_id(&text),
                _ => return Err(Refusal::NotAnId),
            },
            Value::Assumed(assumed) => self.target.assumed = assumed,
            Value::Kind(kind) => self.target.set_kind(kind),
            Value::Subscription(text) => self.set_target(Some(("subscriptions", SUBSCRIPTION)), &text)?,
            Value::ResourceGroup(text) => self.set_target(Some(("resourceGroups", GROUP)), &text)?,
            Value::Partitions(partitions) => self.set_partitions(partitions),
            Value::Sku(sku) => self.target.sku = sku,
            Value::Queue(queue) => self.target.queue = queue,
            Value::Emails(emails) => self.emails = emails,
            Value::Administrators(on) => (self.email_administrator, self.email_co_administrators) = (on, on),
            Value::Webhooks(webhooks) => self.webhooks = webhooks,
            Value::Predictive(mode) => self.set_predictive(Predictive { mode, ..predictive }),
            Value::LookAhead(look_ahead) => self.set_predictive(Predictive { look_ahead, ..predictive }),
            _ => return Err(Refusal::Inapplicable),
        }
        // Otherwise two designs made from one example would overwrite each other's setting.
        if is_named_after_target && self.target.name() != old_target {
            self.name = Setting::usual_name(self.target.name());
        }
        // Correcting a guess says what the rules were about all along.
        if self.target.kind == old_kind || was_assumed {
            return Ok(Applied::default());
        }
        Ok(self.move_rules_from(old_kind))
    }

    fn set_scaling(&mut self, scaling: Scaling) {
        let usual = self.default_condition().map_or(1, |profile| profile.default);
        let size = self.manual.or(self.editing.former_size).unwrap_or(usual);
        self.manual = (scaling == Scaling::Manual).then(|| self.target.sizes().at_least(size));
        self.editing.former_size = Some(size).filter(|size| self.manual.is_none() && *size != usual);
        self.enabled = Some(scaling != Scaling::Off);
    }

    fn set_predictive(&mut self, predictive: Predictive) {
        self.predictive = Some(predictive).filter(|predictive| *predictive != Predictive::default());
    }

    /// Sets the name, or else the `scope` with that label, which has a value for when the text is empty.
    /// A whole id is understood in any of them.
    fn set_target(&mut self, scope: Option<(&str, &str)>, text: &str) -> Result<(), Refusal> {
        match (target::named_by(text), scope) {
            (Some(Named::Id(id)), _) => self.target.set_id(&id),
            (Some(Named::Namespace(name)), None) => {
                self.target.set_kind(Kind::ServiceBus);
                self.target.rename(name);
            }
            (Some(Named::Plain(name)), None) => self.target.rename(name),
            (Some(Named::Plain(name)), Some((label, _))) => self.target.set_segment(Some(label), name),
            (None, Some((label, usual))) if text.trim().is_empty() => {
                self.target.set_segment(Some(label), usual)
            }
            _ => return Err(Refusal::NotAName),
        }
        Ok(())
    }

    /// Multiplies every size along with the ladder.
    pub fn set_partitions(&mut self, partitions: i64) {
        let before = std::mem::replace(&mut self.target.partitions, partitions).clamp(1, 4);
        let set_aside = self.editing.set_aside.iter_mut().map(|kept| &mut kept.profile);
        let mut sizes: Vec<&mut i64> = self.manual.iter_mut().chain(&mut self.target.capacity).collect();
        for profile in self.profiles.iter_mut().chain(set_aside) {
            sizes.extend([&mut profile.minimum, &mut profile.maximum, &mut profile.default]);
            let to_a_count =
                profile.rules.iter_mut().filter(|rule| rule.action == crate::azure::Action::ExactCount);
            sizes.extend(to_a_count.map(|rule| &mut rule.value));
        }
        for size in sizes {
            *size = size.saturating_mul(partitions) / before;
        }
    }

    /// Each rule on the target takes the new kind's name for its metric. One that has none keeps the old
    /// kind's namespace, by which a check finds it.
    fn move_rules_from(&mut self, old: Kind) -> Applied {
        let (new, namespace) = (self.target.kind, self.target.resource_type().to_lowercase());
        let set_aside = self.editing.set_aside.iter_mut().map(|kept| &mut kept.profile);
        let rules = self.profiles.iter_mut().chain(set_aside).flat_map(|profile| &mut profile.rules);
        let mut renamed = Vec::new();
        for rule in rules.filter(|rule| rule.resource.is_empty()) {
            let Some(metric) = catalogue::find(old, &rule.metric).or(catalogue::anywhere(&rule.metric))
            else {
                continue;
            };
            match catalogue::metrics(new).iter().find(|other| other.label == metric.label) {
                Some(counterpart) => {
                    if counterpart.name != rule.metric && !renamed.contains(&counterpart.name) {
                        renamed.push(counterpart.name);
                    }
                    rule.metric = counterpart.name.to_owned();
                    rule.namespace.clone_from(&namespace);
                }
                None if old != Kind::Other && rule.namespace.is_empty() => {
                    rule.namespace = old.resource_type().to_lowercase()
                }
                None => {}
            }
        }
        if renamed.is_empty() {
            return Applied::default();
        }
        Applied::remarking([format!("The rules now watch {} of the {}.", words::all(renamed), new.words())])
    }
}
