//! A group's fields in words, and where each stands in its JSON.

use super::{Alarm, Group, Rule, RuleKind, Task};
use crate::choice::Choice;
use crate::edit::outline::{Section, listed, optional, pairs};
use crate::finding::{Id, Ids};
use crate::words;

type Fields = Vec<(&'static str, String)>;

impl Group {
    pub fn outline(&self) -> Vec<Section> {
        let section = |id: Id, title: &str, fields| Section { ids: (id, 0), title: title.to_owned(), fields };
        let own = vec![
            ("minimum", self.minimum.to_string()),
            ("maximum", self.maximum.to_string()),
            ("desired size", optional(self.desired)),
            ("cooldown", words::duration(self.cooldown)),
            ("active", self.active.to_string()),
            ("name", self.name.clone()),
            ("region", self.region.clone()),
            ("other parameters", pairs(&self.kept)),
            (
                "notifications",
                listed(self.notifications.iter().map(|own| {
                    format!(
                        "{} on {}",
                        own.arn,
                        listed(
                            super::NotificationType::ALL
                                .iter()
                                .filter(|event| own.events.contains(event))
                                .map(|event| event.words())
                        )
                    )
                })),
            ),
        ];
        let mut sections = vec![section(0, "Group", own)];
        sections.extend(self.rules.iter().map(|rule| section(rule.id, &rule.name, rule_fields(rule))));
        sections
            .extend(self.alarms.iter().map(|alarm| section(alarm.id, &alarm.name, self.alarm_fields(alarm))));
        sections.extend(self.tasks.iter().map(|task| section(task.id, &task.name, self.task_fields(task))));
        sections
    }

    fn alarm_fields(&self, alarm: &Alarm) -> Fields {
        vec![
            ("condition", alarm.trigger()),
            ("trigger after", format!("{} × {}", alarm.count, words::duration(alarm.period()))),
            ("effective", alarm.effective.api_form().unwrap_or("always".to_owned())),
            ("rules", words::all(self.rules_of(alarm).map(|rule| &rule.name))),
            ("enabled", alarm.enabled.to_string()),
            (
                "statistic",
                listed(alarm.conditions.iter().map(|condition| {
                    format!("{} over {}", condition.statistic.words(), words::duration(condition.period))
                })),
            ),
            ("source", format!("{}, group {}", alarm.metric_type.words(), optional(alarm.application_group))),
            ("dimensions", pairs(alarm.dimensions.iter().cloned())),
            ("name", alarm.name.clone()),
        ]
    }

    fn task_fields(&self, task: &Task) -> Fields {
        vec![
            ("time", task.timing()),
            ("action", self.effect_of(task)),
            ("enabled", task.enabled.to_string()),
            ("retry for", words::duration(task.retry)),
            ("name", task.name.clone()),
        ]
    }

    /// `Alarms[0]` and `conditions[1]`.
    pub fn path_to(&self, (item, part): Ids) -> Vec<String> {
        let positions = [
            ("ScalingRules", self.rules.iter().position(|rule| rule.id == item)),
            ("Alarms", self.alarms.iter().position(|alarm| alarm.id == item)),
            ("ScheduledTasks", self.tasks.iter().position(|task| task.id == item)),
            ("NotificationConfigurations", self.notifications.iter().position(|other| other.id == item)),
            (if self.rule(item).is_some() { "steps" } else { "conditions" }, (part as usize).checked_sub(1)),
        ];
        positions.into_iter().filter_map(|(list, index)| Some(format!("{list}[{}]", index?))).collect()
    }
}

fn rule_fields(rule: &Rule) -> Fields {
    let changes: Vec<String> = rule.adjustments().iter().map(|(kind, value)| kind.label(*value)).collect();
    let change = ("change", changes.join(", "));
    match &rule.kind {
        RuleKind::Simple(simple) => vec![
            change,
            ("cooldown", optional(simple.cooldown.map(words::duration))),
            ("minimum step", optional(simple.least)),
        ],
        RuleKind::Steps(steps) => {
            let bands = steps.bands(0.0);
            let mut edges: Vec<f64> =
                bands.iter().flat_map(|band| [band.low, band.high]).filter(|edge| edge.is_finite()).collect();
            edges.dedup();
            let edges: Vec<String> = edges.into_iter().map(words::number).collect();
            vec![
                change,
                ("band edges from the threshold", edges.join(", ")),
                ("warm-up", words::duration(steps.warm_up)),
                ("minimum step", optional(steps.least)),
            ]
        }
        RuleKind::Tracking(tracking) => vec![
            ("target", format!("{} at {}", tracking.metric, tracking.target)),
            ("warm-up", words::duration(tracking.warm_up)),
            ("period", words::duration(tracking.period)),
            ("dimensions", pairs(tracking.dimensions.iter().cloned())),
            ("periods to scale out", tracking.out_count.to_string()),
            (
                "periods to scale in",
                if tracking.disable_scale_in {
                    "it never does".to_owned()
                } else {
                    tracking.in_count.to_string()
                },
            ),
        ],
        RuleKind::Kept(parameters) => vec![("parameters", pairs(parameters))],
    }
}
