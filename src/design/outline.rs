//! A policy as a list of named values, to show what an edit changed.

use super::Policy;
use crate::alibaba::{Group, RuleKind};
use crate::azure::{Setting, symbolic};
use crate::choice::Choice;
use crate::finding::Id;
use crate::time::Zone;
use crate::words;

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// "Default, scale out on CPU: threshold".
    pub what: String,
    pub before: String,
    pub after: String,
}

/// Something with an identity, its title, and its fields.
struct Part {
    id: (Id, Id),
    title: String,
    fields: Vec<(&'static str, String)>,
}

pub fn changes(before: &Policy, after: &Policy) -> Vec<Change> {
    let (before, after) = (outline(before), outline(after));
    let whole = |part: &Part, before: &str, after: &str| Change {
        what: part.title.clone(),
        before: before.to_owned(),
        after: after.to_owned(),
    };
    let mut changes: Vec<Change> = before
        .iter()
        .filter(|old| after.iter().all(|new| new.id != old.id))
        .map(|old| whole(old, "present", "removed"))
        .collect();
    for new in &after {
        let Some(old) = before.iter().find(|old| old.id == new.id) else {
            changes.push(whole(new, "absent", "added"));
            continue;
        };
        for (name, value) in &new.fields {
            let was = old.fields.iter().find(|(other, _)| other == name).map_or("", |(_, value)| value);
            changes.extend((was != value).then(|| Change {
                what: format!("{}: {name}", new.title),
                before: was.to_owned(),
                after: value.clone(),
            }));
        }
    }
    changes
}

fn outline(policy: &Policy) -> Vec<Part> {
    match policy {
        Policy::Azure(setting) => of_setting(setting),
        Policy::Alibaba(group) => of_group(group),
    }
}

fn optional(value: Option<impl ToString>) -> String {
    value.map_or("none".to_owned(), |value| value.to_string())
}

fn of_setting(setting: &Setting) -> Vec<Part> {
    let fields = vec![
        ("autoscale on", setting.is_on().to_string()),
        ("manual size", optional(setting.manual)),
        ("partitions", setting.target.partitions.to_string()),
    ];
    let mut parts = vec![Part { id: (0, 0), title: "Setting".to_owned(), fields }];
    let schedules = setting.schedules();
    for profile in setting.conditions() {
        let name = symbolic::readable(&profile.name);
        let schedule = schedules
            .iter()
            .find(|it| it.item == profile.id)
            .map(|it| format!("{} in {}", it.pattern.read_in(&it.zone, 0), it.zone.city()));
        let sizes =
            [("minimum", profile.minimum), ("maximum", profile.maximum), ("default", profile.default)]
                .map(|(field, size)| (field, size.to_string()));
        parts.push(Part {
            id: (profile.id, 0),
            title: name.clone(),
            fields: sizes
                .into_iter()
                .chain([("name", name.clone()), ("schedule", optional(schedule))])
                .collect(),
        });
        parts.extend(profile.rules.iter().map(|rule| {
            let metric = setting.watched_by(rule);
            let fields = vec![
                (
                    "metric",
                    format!("{} {} {}", rule.aggregation.words(), metric.label, metric.key.dimensions)
                        .trim_end()
                        .to_owned(),
                ),
                (
                    "samples",
                    format!(
                        "{} per {}{}",
                        rule.statistic.words(),
                        words::duration(rule.grain),
                        if rule.divided { ", divided" } else { "" }
                    ),
                ),
                ("window", words::duration(rule.window)),
                ("threshold", format!("{} {}", rule.operator.words(), metric.amount(rule.threshold))),
                ("action", rule.effect()),
                ("cooldown", words::duration(rule.cooldown)),
            ];
            Part {
                id: (profile.id, rule.id),
                title: format!("{name}, {} on {}", rule.direction.words(), metric.label),
                fields,
            }
        }));
    }
    parts
}

fn of_group(group: &Group) -> Vec<Part> {
    let part = |id, title: &str, fields| Part { id: (id, 0), title: title.to_owned(), fields };
    let own = vec![
        ("minimum", group.minimum.to_string()),
        ("maximum", group.maximum.to_string()),
        ("desired size", optional(group.desired)),
        ("cooldown", words::duration(group.cooldown)),
        ("active", group.active.to_string()),
    ];
    let rules = group.rules.iter().map(|rule| {
        let change = (
            "change",
            rule.adjustments().iter().map(|(kind, value)| kind.label(*value)).collect::<Vec<_>>().join(", "),
        );
        let fields = match &rule.kind {
            RuleKind::Simple(it) => vec![
                change,
                ("cooldown", optional(it.cooldown.map(words::duration))),
                ("minimum step", optional(it.least)),
            ],
            RuleKind::Steps(it) => {
                let edges = it
                    .bands(0.0)
                    .iter()
                    .skip(1)
                    .map(|band| words::number(band.low))
                    .collect::<Vec<_>>()
                    .join(", ");
                vec![
                    change,
                    ("band edges from the threshold", edges),
                    ("warm-up", words::duration(it.warm_up)),
                ]
            }
            RuleKind::Tracking(it) => vec![
                ("target", format!("{} at {}", it.metric, words::number(it.target))),
                ("warm-up", words::duration(it.warm_up)),
                ("periods to scale out", it.out_count.to_string()),
                ("periods to scale in", optional((!it.disable_scale_in).then_some(it.in_count))),
            ],
            RuleKind::Kept(_) => Vec::new(),
        };
        part(rule.id, &rule.name, fields)
    });
    let alarms = group.alarms.iter().map(|it| {
        let fields = vec![
            ("condition", it.trigger()),
            ("trigger after", format!("{} × {}", it.count, words::duration(it.period()))),
            ("effective", it.effective.api_form().unwrap_or("always".to_owned())),
            ("rules", words::all(group.rules_of(it).map(|rule| &rule.name))),
            ("enabled", it.enabled.to_string()),
        ];
        part(it.id, &it.name, fields)
    });
    let tasks = group.tasks.iter().map(|it| {
        let when = it.weekly().map_or(Zone::or_utc(&it.zone).moment(it.launch_minute()), |weekly| {
            weekly.shifted(it.offset()).to_string()
        });
        part(
            it.id,
            &it.name,
            vec![("time", when), ("action", group.effect_of(it)), ("enabled", it.enabled.to_string())],
        )
    });
    [part(0, "Group", own)].into_iter().chain(rules).chain(alarms).chain(tasks).collect()
}
