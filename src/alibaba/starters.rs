//! The policies that a design starts from: one for each kind of rule.

use super::{Alarm, Condition, Group, MetricType, RuleKind, Simple, Step, Steps, Tracking, catalogue};
use crate::edit::floors::{Outset, QueueTerms};
use crate::edit::knob::round_amount;
use crate::sim::Direction;
use crate::workload::Nature;

impl Group {
    /// The same group and notifications, with no rule or task.
    fn emptied(&self, minimum: i64, maximum: i64) -> Self {
        let (rules, alarms, tasks, unresolved, guessed) = Default::default();
        let last_id = self.next_id() - 1;
        Self {
            minimum,
            maximum,
            desired: None,
            cooldown: 300,
            active: true,
            rules,
            alarms,
            tasks,
            unresolved,
            guessed,
            last_id,
            ..self.clone()
        }
    }

    pub fn fixed_at(&self, size: i64) -> Self {
        self.emptied(size, size)
    }

    /// The last one watches every metric that the others do.
    pub fn starters(&self, outset: &Outset) -> Vec<Self> {
        let empty = self.emptied(outset.minimum, outset.maximum);
        let tracking = |mut group: Self| {
            group.add_rule("track-cpu", RuleKind::Tracking(Tracking::default()));
            group
        };
        match outset.queue {
            Some(queue) => {
                let growing = self.growing_on_queue(empty, outset, queue);
                let mut alone = growing.clone();
                alone.add_partner(alone.alarms[0].id);
                alone.alarms[1].count = 30;
                vec![alone, tracking(growing)]
            }
            None => vec![empty.on_cpu(outset, false), empty.on_cpu(outset, true), tracking(empty)],
        }
    }

    fn on_cpu(&self, outset: &Outset, with_steps: bool) -> Self {
        const THRESHOLD: f64 = 65.0;
        let mut group = self.clone();
        group.add_cpu_alarm(Direction::Out, with_steps);
        group.add_cpu_alarm(Direction::In, false);
        let by = |value| RuleKind::Simple(Simple { value, ..Simple::default() });
        group.rules[0].kind =
            if with_steps { bands(outset.step(10), [10.0, 20.0]) } else { by(outset.step(6)) };
        group.rules[1].kind = by(-1);
        "add".clone_into(&mut group.rules[0].name);
        "remove".clone_into(&mut group.rules[1].name);
        group.alarms[0].conditions[0].threshold = THRESHOLD;
        group.alarms[1].conditions[0].threshold = outset.scale_in_below(THRESHOLD);
        group
    }

    /// `group` with a task that scales out on the queue that this one watches, or on a usual one.
    fn growing_on_queue(&self, mut group: Self, outset: &Outset, queue: QueueTerms) -> Self {
        let threshold = round_amount(queue.alarming_depth() * outset.minimum as f64);
        let is_on_queue = |alarm: &&Alarm| {
            alarm.conditions.first().is_some_and(|own| alarm.watched(own).nature == Nature::Queue)
        };
        let named = self.alarms.iter().find(is_on_queue);
        group.add_cpu_alarm(Direction::Out, true);
        group.rules[0].kind = bands(outset.step(10), [threshold, 3.0 * threshold]);
        let alarm = &mut group.alarms[0];
        (alarm.name, alarm.metric_type, alarm.count) = ("queue-high".to_owned(), MetricType::Custom, 2);
        alarm.application_group = named.map_or(Some(1001), |named| named.application_group);
        alarm.dimensions =
            named.map_or(vec![("queue".to_owned(), "my-queue".to_owned())], |named| named.dimensions.clone());
        let metric =
            named.map_or(catalogue::CUSTOM_SAMPLES[0], |named| &named.conditions[0].metric).to_owned();
        alarm.conditions[0] = Condition { metric, threshold, ..alarm.conditions[0].clone() };
        group
    }

    /// For the choices of a starter that no search turns: the choice, the reason, and whether it is a detail.
    pub fn usual_reasons(&self) -> Vec<(String, String, bool)> {
        let kind = |rule: &super::Rule| match rule.kind {
            RuleKind::Tracking(_) => "target tracking",
            RuleKind::Steps(_) => "a step rule",
            _ => "a simple rule",
        };
        let mut kinds: Vec<&str> = self.rules.iter().map(kind).collect();
        kinds.dedup();
        let why = "Of the kinds of rule that were tried, that served as asked for the least money.";
        let mut all = Vec::from_iter(
            (!kinds.is_empty())
                .then(|| (format!("It scales by {}", crate::words::all(kinds)), why.to_owned(), false)),
        );
        if let Some(custom) = self.alarms.iter().find(|alarm| alarm.metric_type == MetricType::Custom) {
            let why = "Report the queue's depth to CloudMonitor, and put your own application group, metric and dimension into its tasks.";
            all.push((
                format!("It watches the custom metric {}", custom.conditions[0].metric),
                why.to_owned(),
                false,
            ));
        }
        all
    }
}

/// Three bands that add one, two and four times `step`. The `edges` are offsets from the threshold.
fn bands(step: i64, edges: [f64; 2]) -> RuleKind {
    let bands =
        [(0.0, Some(edges[0]), step), (edges[0], Some(edges[1]), 2 * step), (edges[1], None, 4 * step)];
    RuleKind::Steps(Steps {
        steps: bands.map(|(lower, upper, value)| Step { lower: Some(lower), upper, value }).into(),
        ..Steps::default()
    })
}
