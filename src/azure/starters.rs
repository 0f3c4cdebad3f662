//! The policies that a design starts from, each as the vendor's advice and the traffic suggest.

use super::symbolic::{GROUP, SUBSCRIPTION};
use super::{Action, Kind, Profile, Rule, Setting, catalogue};
use crate::edit::floors::{Outset, QueueTerms};
use crate::edit::knob::round_amount;
use crate::sim::{Aggregation, Direction};
use crate::words;
use crate::workload::Nature;

const MINUTE: i64 = 60;

/// The id of a queue in the resource group that is deployed to.
pub fn queue_id(namespace: &str, queue: &str) -> String {
    format!(
        "/subscriptions/{SUBSCRIPTION}/resourceGroups/{GROUP}/providers/Microsoft.ServiceBus/namespaces/{namespace}/queues/{queue}"
    )
}

impl Setting {
    /// The same resource and notifications, with one condition.
    fn with_only_default(&self, sizes: [i64; 3], rules: Vec<Rule>) -> Self {
        let mut profile = Profile::new(1, "Default", sizes);
        rules.into_iter().for_each(|rule| profile.add_rule(rule));
        let (enabled, manual, predictive) = (Some(true), None, None);
        Self {
            profiles: vec![profile],
            enabled,
            manual,
            predictive,
            unresolved: Vec::new(),
            editing: Default::default(),
            ..self.clone()
        }
    }

    pub fn fixed_at(&self, size: i64) -> Self {
        self.with_only_default([size; 3], Vec::new())
    }

    /// The last one watches every metric that the others do.
    pub fn starters(&self, outset: &Outset) -> Vec<Self> {
        let by_count = self.on_cpu(outset);
        let rule_sets = match outset.queue {
            _ if self.target.kind == Kind::ServiceBus => vec![self.for_a_namespace(outset)],
            Some(queue) => {
                let [[out, into], [cpu_out, cpu_in]] = [self.on_queue(outset, queue), by_count];
                vec![
                    vec![out.clone(), into.clone()],
                    vec![out.clone(), into.clone(), cpu_in.clone()],
                    vec![out, cpu_out, into, cpu_in],
                ]
            }
            None => {
                let by_share = Rule { action: Action::Percent, value: 25, ..by_count[0].clone() };
                let by_share = (outset.maximum >= 8).then(|| vec![by_share, by_count[1].clone()]);
                [by_count.to_vec()].into_iter().chain(by_share).collect()
            }
        };
        rule_sets
            .into_iter()
            .map(|rules| self.with_only_default([outset.minimum, outset.maximum, outset.default], rules))
            .collect()
    }

    /// Its cooldown lasts until the window shows the new capacity alone.
    fn scaling_out(&self, outset: &Outset, aggregation: Aggregation) -> Rule {
        let window = if aggregation == Aggregation::Last { 1 } else { 5 };
        let cooldown = (window + outset.latency + 4) / 5 * 5 * MINUTE;
        Rule { aggregation, cooldown, ..self.new_rule(Direction::Out) }
    }

    fn on_cpu(&self, outset: &Outset) -> [Rule; 2] {
        let out = Rule { value: outset.step(6), ..self.scaling_out(outset, Aggregation::Average) };
        let (threshold, value) = (outset.scale_in_below(out.threshold), outset.step(10));
        [out, Rule { threshold, value, window: 15 * MINUTE, ..self.new_rule(Direction::In) }]
    }

    fn for_a_namespace(&self, outset: &Outset) -> Vec<Rule> {
        let out = self.scaling_out(outset, Aggregation::Average);
        let into = Rule {
            threshold: 30.0,
            window: 20 * MINUTE,
            cooldown: 35 * MINUTE,
            ..self.new_rule(Direction::In)
        };
        let on_memory = |rule: &Rule, threshold| Rule {
            metric: catalogue::metrics(Kind::ServiceBus)[1].name.to_owned(),
            threshold,
            ..rule.clone()
        };
        vec![out.clone(), on_memory(&out, 60.0), into.clone(), on_memory(&into, 25.0)]
    }

    fn on_queue(&self, outset: &Outset, queue: QueueTerms) -> [Rule; 2] {
        let named = self.queue_rules().next().map(|(_, rule)| rule.clone());
        let watching = |rule: Rule| match &named {
            Some(named) => Rule {
                metric: named.metric.clone(),
                namespace: named.namespace.clone(),
                resource: named.resource.clone(),
                dimensions: named.dimensions.clone(),
                divided: !named.watches_queue_resource(),
                ..rule
            },
            None => Rule {
                metric: "ActiveMessageCount".to_owned(),
                namespace: String::new(),
                resource: queue_id("my-namespace", "my-queue"),
                ..rule
            },
        };
        let ([_, into], threshold) = (self.on_cpu(outset), queue.alarming_depth());
        let out = Rule { threshold, value: outset.step(4), ..self.scaling_out(outset, Aggregation::Last) };
        [out, Rule { threshold: round_amount(threshold / 3.0), ..into }].map(watching)
    }

    /// The rules on a queue's depth, each with its condition.
    pub fn queue_rules(&self) -> impl Iterator<Item = (&Profile, &Rule)> {
        let rules =
            self.profiles.iter().flat_map(|profile| profile.rules.iter().map(move |rule| (profile, rule)));
        rules.filter(|(_, rule)| self.watched_by(rule).nature == Nature::Queue)
    }

    /// For the numbers of a starter that no search turns: the choice, the reason, and whether it is a detail.
    pub fn usual_reasons(&self) -> Vec<(String, String, bool)> {
        let Some(default) = self.default_condition().filter(|default| !default.rules.is_empty()) else {
            return Vec::new();
        };
        let watches =
            |nature: Nature| default.rules.iter().any(|rule| self.watched_by(rule).nature == nature);
        let mut all = vec![
            (
                format!("Default size {}", default.default),
                "Azure starts there, and goes there while it cannot read a metric. It serves a usual hour.",
                true,
            ),
            ("Scale-out window 5 min".to_owned(), "That is the shortest that Azure allows.", true),
        ];
        if watches(Nature::Memory) {
            all.push(("Out above 60% memory, in below 25%".to_owned(), "Microsoft advises 60%, since memory can run out while CPU is low. Half the units at 25% stay under it.", true));
        }
        if let Some((_, rule)) = self.queue_rules().next() {
            let queue = words::quoted(super::target::segments(&rule.resource).last().unwrap_or(&"its own"));
            let why = if watches(Nature::Busy) {
                "Its thresholds count messages for each instance. The rules on CPU take it that a busy consumer shows a high CPU."
            } else {
                "Its thresholds count messages for each instance."
            };
            all.push((format!("It watches the queue {queue}"), why, false));
        }
        all.into_iter().map(|(choice, why, is_detail)| (choice, why.to_owned(), is_detail)).collect()
    }
}
