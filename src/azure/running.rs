//! A setting as it runs: which series are its own, and how it stands to its code.

use super::formats::replies::plain_id;
use super::symbolic::{self, Part};
use super::{Profile, Rule, Setting, fetch, target};
use crate::workload::import::Found;
use crate::workload::{Nature, Statistic, Watched, matching};

impl Setting {
    /// Its own, its target's, and those of what its rules watch. One that only a deployment knows is left out.
    pub fn resource_ids(&self) -> Vec<String> {
        let watched = self.watched().into_iter().map(|metric| metric.key.resource);
        let watched =
            watched.map(|id| fetch::queue_in(&id).map_or(id.clone(), |(namespace, _)| namespace.to_owned()));
        let all = [self.live_id.clone(), self.target.id.clone()].into_iter().chain(watched);
        all.filter(|id| !id.is_empty() && !symbolic::is_symbolic(id)).map(|id| plain_id(&id)).collect()
    }

    pub fn is_measured_by(&self, metric: &Watched, found: &Found) -> bool {
        let id = if metric.key.resource.is_empty() { &self.target.id } else { &metric.key.resource };
        if metric.nature == Nature::Total && found.statistic != Some(Statistic::Sum) {
            return false;
        }
        let is_its_own = found.resource == plain_id(id)
            && is_named(found, &metric.key.metric)
            && matching::is_surely_for(found, metric);
        is_its_own || is_of_queue(found, id, fetch::queue_metric(&metric.key.metric))
    }

    pub fn has_sizes_in(&self, found: &Found) -> bool {
        found.resource == plain_id(&self.live_id)
            && is_named(found, "ObservedCapacity")
            && found.statistic != Some(Statistic::Sum)
    }

    /// Whether it holds what arrived in the one Service Bus queue that the rules watch.
    pub fn has_arrivals_in(&self, found: &Found) -> bool {
        let queues: Vec<Watched> =
            self.watched().into_iter().filter(|metric| metric.nature == Nature::Queue).collect();
        matches!(&queues[..], [only] if is_of_queue(found, &only.key.resource, "IncomingMessages"))
            && found.statistic == Some(Statistic::Sum)
    }

    /// How surely this code is that of `running`. `None` if it is not, and more for each part of the id that agrees.
    pub fn likeness_to(&self, running: &Self) -> Option<usize> {
        let is_known = |text: &&str| !symbolic::is_symbolic(text);
        let names_target = !self.target.is_guessed() && is_known(&self.target.name());
        let is_same_name = self.name.eq_ignore_ascii_case(&running.name);
        let is_same_target = !self.target.is_guessed() && may_be(self.target.name(), running.target.name());
        if self.target.kind != running.target.kind || !is_same_target || !(names_target || is_same_name) {
            return None;
        }
        let mut likeness = usize::from(names_target) + usize::from(is_same_name);
        for label in ["subscriptions", "resourceGroups"] {
            if let Some(own) = self.target.segment(label).filter(is_known) {
                running.target.segment(label).filter(|theirs| theirs.eq_ignore_ascii_case(own))?;
                likeness += 1;
            }
        }
        Some(likeness)
    }

    /// This code, changed to scale as `running` does. What only spells the same thing otherwise stays as the code has it.
    pub fn scaling_as(&self, running: &Self) -> Self {
        let mut changed = self.clone();
        changed.profiles = running.profiles.iter().map(|profile| self.spelling(profile)).collect();
        if changed.is_on() != running.is_on() {
            changed.enabled = running.enabled;
        }
        if self.predictive.unwrap_or_default().mode != running.predictive.unwrap_or_default().mode {
            changed.predictive = running.predictive;
        }
        if !running.target.sku.is_empty()
            && super::sizes::find(self.target.kind, &self.target.sku)
                != super::sizes::find(self.target.kind, &running.target.sku)
        {
            changed.target.sku.clone_from(&running.target.sku);
        }
        changed.target.system = running.target.system.or(self.target.system);
        changed
    }

    fn spelling(&self, running: &Profile) -> Profile {
        let mut profile = running.clone();
        let namesake = self.profiles.iter().find(|own| may_be(&own.name, &running.name));
        if let Some(own) = namesake {
            profile.name.clone_from(&own.name);
        }
        let written = || namesake.into_iter().chain(&self.profiles).flat_map(|own| &own.rules);
        for rule in &mut profile.rules {
            let watches_the_same = |own: &&Rule| {
                own.metric.eq_ignore_ascii_case(&rule.metric)
                    && is_same_resource(&own.resource, &rule.resource)
            };
            if let Some(own) = written().find(watches_the_same).cloned() {
                (rule.metric, rule.namespace) = (own.metric, own.namespace);
                (rule.resource, rule.resource_location) = (own.resource, own.resource_location);
            }
        }
        profile
    }
}

fn is_named(found: &Found, metric: &str) -> bool {
    found.names.iter().any(|name| name.eq_ignore_ascii_case(metric))
}

/// Azure Monitor has the metrics of a queue under its namespace.
fn is_of_queue(found: &Found, id: &str, metric: &str) -> bool {
    fetch::queue_in(id).is_some_and(|(namespace, queue)| {
        let is_this_queue = matches!(&found.tags[..], [(_, entity)] if entity.eq_ignore_ascii_case(queue));
        found.resource == plain_id(namespace) && is_named(found, metric) && is_this_queue
    })
}

fn is_same_resource(written: &str, running: &str) -> bool {
    let (written, running) = (target::segments(written), target::segments(running));
    written.len() == running.len()
        && written.iter().zip(running).all(|(written, running)| may_be(written, running))
}

/// Whether a deployment could make `running` of text that has symbolic parts.
fn may_be(written: &str, running: &str) -> bool {
    let pattern = symbolic::parts(written).into_iter().map(|part| match part {
        Part::Text(text) => regex_lite::escape(text),
        Part::Expression(_) => ".+".to_owned(),
    });
    if !symbolic::is_symbolic(written) {
        return written.eq_ignore_ascii_case(running);
    }
    regex_lite::Regex::new(&format!("(?i)^{}$", pattern.collect::<String>()))
        .is_ok_and(|pattern| pattern.is_match(running))
}
