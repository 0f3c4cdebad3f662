//! A setting's fields in words, and where each stands in its JSON.

use super::{Profile, Rule, Setting, symbolic};
use crate::choice::Choice;
use crate::edit::outline::{Section, listed, optional, pairs};
use crate::finding::{Ids, TOP};
use crate::words;

impl Setting {
    pub fn outline(&self) -> Vec<Section> {
        let administrators = [
            (self.email_administrator, "the administrator"),
            (self.email_co_administrators, "the co-administrators"),
        ];
        let administrators = administrators.into_iter().filter(|(is_told, _)| *is_told).map(|(_, who)| who);
        let predictive = self.predictive.map(|own| {
            own.mode.words().to_owned()
                + &own
                    .look_ahead
                    .map_or(String::new(), |time| format!(", ahead by {}", words::duration(time)))
        });
        let fields = vec![
            ("autoscale on", self.is_on().to_string()),
            ("manual size", optional(self.manual)),
            ("partitions", self.target.partitions.to_string()),
            ("name", symbolic::readable(&self.name)),
            ("target", symbolic::readable(&self.target.id).to_lowercase()),
            ("target's tier", optional(Some(&self.target.sku).filter(|sku| !sku.is_empty()))),
            ("location", listed(Some(symbolic::readable(&self.location)).filter(|name| !name.is_empty()))),
            ("tags", symbolic::readable(&pairs(self.tags.iter().cloned()))),
            (
                "e-mails",
                symbolic::readable(&listed(self.emails.iter().map(String::as_str).chain(administrators))),
            ),
            ("webhooks", listed(self.webhooks.iter().map(fingerprint))),
            ("predictive", optional(predictive)),
        ];
        let mut sections = vec![Section { ids: TOP, title: "Setting".to_owned(), fields }];
        let schedules = self.schedules();
        for profile in self.conditions() {
            let name = symbolic::readable(&profile.name);
            let schedule = schedules.iter().find(|scheduled| scheduled.item == profile.id);
            let schedule =
                schedule.map(|own| format!("{} in {}", own.pattern.read_in(&own.zone, 0), own.zone.city()));
            let fields = vec![
                ("minimum", profile.minimum.to_string()),
                ("maximum", profile.maximum.to_string()),
                ("default", profile.default.to_string()),
                ("name", name.clone()),
                ("schedule", optional(schedule)),
                ("outranks", listed(self.outranked_by(profile))),
            ];
            sections.push(Section { ids: (profile.id, 0), title: name, fields });
            sections.extend(profile.rules.iter().map(|rule| self.rule_section(profile, rule)));
        }
        sections
    }

    /// Of dated conditions that overlap, the first in the file wins.
    fn outranked_by(&self, profile: &Profile) -> Vec<String> {
        let overlaps = |other: &&Profile| {
            profile
                .dates()
                .zip(other.dates())
                .is_some_and(|(own, other)| own.span().overlap(other.span()).is_some())
        };
        self.profiles
            .iter()
            .skip_while(|other| other.id != profile.id)
            .skip(1)
            .filter(overlaps)
            .map(Profile::title)
            .collect()
    }

    fn rule_section(&self, profile: &Profile, rule: &Rule) -> Section {
        let mut ordered = rule.clone();
        ordered.dimensions.sort_by(|one, other| one.name.cmp(&other.name));
        ordered.dimensions.iter_mut().for_each(|dimension| dimension.values.sort());
        let metric = self.watched_by(&ordered);
        let is_usual = rule.namespace.is_empty()
            || rule.namespace.eq_ignore_ascii_case(self.target.kind.resource_type());
        let resource =
            Some(symbolic::readable(&metric.key.resource).to_lowercase()).filter(|id| !id.is_empty());
        let measured = format!("{} {} {}", rule.aggregation.words(), metric.label, metric.filter);
        let divided = if rule.divided { ", divided" } else { "" };
        let fields = vec![
            ("metric", measured.trim_end().to_owned()),
            ("samples", format!("{} per {}{divided}", rule.statistic.words(), words::duration(rule.grain))),
            ("window", words::duration(rule.window)),
            ("threshold", format!("{} {}", rule.operator.words(), metric.exactly(rule.threshold))),
            ("action", rule.effect()),
            ("cooldown", words::duration(rule.cooldown)),
            ("direction", rule.direction.words().to_owned()),
            ("metric's resource", resource.unwrap_or("the target".to_owned())),
            (
                "metric's namespace",
                if is_usual { "the usual one".to_owned() } else { rule.namespace.to_lowercase() },
            ),
        ];
        let title =
            format!("{}, {} on {}", symbolic::readable(&profile.name), rule.direction.words(), metric.label);
        Section { ids: (profile.id, rule.id), title, fields }
    }

    /// `profiles[0]` and `rules[1]`.
    pub fn path_to(&self, (item, part): Ids) -> Vec<String> {
        let Some(index) = self.profiles.iter().position(|profile| profile.id == item) else {
            return Vec::new();
        };
        let rule = self.profiles[index].rules.iter().position(|rule| rule.id == part);
        [format!("profiles[{index}]")]
            .into_iter()
            .chain(rule.map(|index| format!("rules[{index}]")))
            .collect()
    }
}

/// Shows that a webhook has changed, without its address, which often holds a secret.
fn fingerprint(webhook: &super::Webhook) -> String {
    let whole = format!("{} {}", webhook.uri, pairs(webhook.properties.iter().cloned()));
    format!("one with the checksum {:04x}", crate::checksum::of(whole.as_bytes()) >> 16)
}
