//! The fields that tuning may change, each with the round values that it may take.

use crate::alibaba::{Adjustment, Group, RuleKind, TaskAction};
use crate::azure::{Action, Setting, symbolic};
use crate::choice::Choice;
use crate::design::{Design, Policy};
use crate::finding::Place;
use crate::sim::{Direction, Sizes};
use crate::time::{self, Weekly};
use crate::words;

type RuleSetter = Box<dyn Fn(&mut RuleKind, f64)>;
type Setter = Box<dyn Fn(&mut Policy, f64)>;

pub struct Knob {
    pub place: Place,
    /// The condition, rule or task that it belongs to.
    pub owner: String,
    pub name: &'static str,
    /// In order, with the present value among them.
    pub options: Vec<f64>,
    pub current: usize,
    pub set: Setter,
}

const WINDOWS: [i64; 8] = [5, 10, 15, 20, 30, 45, 60, 120];
const COOLDOWNS: [i64; 11] = [1, 3, 5, 10, 15, 20, 30, 35, 45, 60, 90];
const COUNTS: [i64; 8] = [1, 2, 3, 5, 10, 15, 20, 30];
/// Minutes by which a schedule starts earlier.
const LEADS: [i64; 9] = [-60, -30, -15, 0, 15, 30, 45, 60, 120];

pub fn knobs(design: &Design) -> Vec<Knob> {
    let mut list = List {
        knobs: Vec::new(),
        owner: String::new(),
        sizes: design.usage().sizes,
        highest: design.policy.extent().1,
    };
    match &design.policy {
        Policy::Azure(setting) => list.azure(setting),
        Policy::Alibaba(group) => list.alibaba(group),
    }
    list.knobs
}

fn seconds(minutes: &[i64]) -> Vec<f64> {
    minutes.iter().map(|minutes| *minutes as f64 * 60.0).collect()
}

fn whole(values: impl IntoIterator<Item = i64>) -> Vec<f64> {
    values.into_iter().map(|value| value as f64).collect()
}

/// Fives for a percentage. Otherwise 1, 1.5, 2, 3, 4, 5, 6 and 8 times a power of ten, near the present value.
fn thresholds(current: f64, percent: bool) -> Vec<f64> {
    if percent {
        return whole((1..=18).map(|five| five * 5));
    }
    let powers = std::iter::successors(Some(0.001), |power| Some(power * 10.0)).take(16);
    let round = powers
        .flat_map(|power| [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0].map(|digit| words::tidy(digit * power)));
    round.filter(|value| (current / 4.0..=current * 4.0).contains(value)).collect()
}

fn steps(percent: bool, current: i64) -> Vec<f64> {
    let sizes: &[i64] = if percent { &[10, 20, 25, 30, 50, 75, 100] } else { &[1, 2, 3, 4, 5, 6, 8, 10] };
    whole(sizes.iter().map(|size| size * current.signum()))
}

struct List {
    knobs: Vec<Knob>,
    owner: String,
    sizes: Sizes,
    highest: i64,
}

impl List {
    fn add(
        &mut self,
        place: Place,
        name: &'static str,
        value: f64,
        mut options: Vec<f64>,
        set: impl Fn(&mut Policy, f64) + 'static,
    ) {
        options.push(value);
        options.sort_by(f64::total_cmp);
        options.dedup();
        let current = options.iter().position(|option| *option == value).unwrap_or(0);
        self.knobs.extend((options.len() > 1).then(|| Knob {
            place,
            owner: self.owner.clone(),
            name,
            options,
            current,
            set: Box::new(set),
        }));
    }

    /// Up to twice the present maximum.
    fn sizes(&self) -> Vec<f64> {
        let round = (1..=12).chain([14, 16, 18, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, 1000]);
        self.sizes
            .rungs()
            .map_or_else(|| whole(round.filter(|size| *size <= self.highest.saturating_mul(2))), whole)
    }

    fn azure(&mut self, setting: &Setting) {
        for profile in setting.conditions() {
            let id = profile.id;
            let edit = |change: fn(&mut crate::azure::Profile, i64)| {
                move |policy: &mut Policy, value: f64| {
                    policy
                        .azure_mut()
                        .into_iter()
                        .for_each(|it| it.edit(id, |profile| change(profile, value as i64)))
                }
            };
            self.owner = symbolic::readable(&profile.name);
            if profile.rules.is_empty() {
                self.add(
                    profile.place("minimum"),
                    "size",
                    profile.minimum as f64,
                    self.sizes(),
                    edit(|it, size| (it.minimum, it.maximum, it.default) = (size, size, size)),
                );
            } else {
                self.add(
                    profile.place("minimum"),
                    "minimum",
                    profile.minimum as f64,
                    self.sizes(),
                    edit(|it, size| (it.minimum, it.default) = (size, it.default.max(size))),
                );
                self.add(
                    profile.place("maximum"),
                    "maximum",
                    profile.maximum as f64,
                    self.sizes(),
                    edit(|it, size| (it.maximum, it.default) = (size, it.default.min(size))),
                );
            }
            if profile.recurrence().is_some() && !profile.is_companion() {
                let earlier = |window: Weekly, lead: i64| Weekly {
                    length: window.length.map(|it| (i64::from(it) + lead).max(15) as u16),
                    ..window.shifted(-lead)
                };
                self.add(profile.place("start"), "start", 0.0, whole(LEADS), move |policy, lead| {
                    policy.azure_mut().into_iter().for_each(|it| {
                        it.edit(id, |it| {
                            it.recurrence_mut()
                                .into_iter()
                                .for_each(|it| it.window = earlier(it.window, lead as i64))
                        })
                    });
                });
            }
            for rule in profile.rules.iter().filter(|rule| rule.direction != Direction::None) {
                let (ids, metric) = ((id, rule.id), setting.watched_by(rule));
                let edit = |change: fn(&mut crate::azure::Rule, f64)| {
                    move |policy: &mut Policy, value: f64| {
                        policy
                            .azure_mut()
                            .into_iter()
                            .for_each(|it| it.edit_rule(ids, |rule| change(rule, value)))
                    }
                };
                let place = |field| profile.rule_place(rule, field);
                self.owner = format!(
                    "{}, {} on {}",
                    symbolic::readable(&profile.name),
                    rule.direction.words(),
                    metric.label
                );
                self.add(
                    place("threshold"),
                    "threshold",
                    rule.threshold,
                    thresholds(rule.threshold, metric.unit == "%" && rule.is_plain()),
                    edit(|it, value| it.threshold = value),
                );
                self.add(
                    place("window"),
                    "window",
                    rule.window as f64,
                    seconds(&WINDOWS),
                    edit(|it, value| it.window = value as i64),
                );
                self.add(
                    place("cooldown"),
                    "cooldown",
                    rule.cooldown as f64,
                    seconds(&COOLDOWNS),
                    edit(|it, value| it.cooldown = value as i64),
                );
                if matches!(rule.action, Action::ChangeCount | Action::Percent) {
                    self.add(
                        place("value"),
                        "step",
                        rule.value as f64,
                        steps(rule.action == Action::Percent, 1),
                        edit(|it, value| it.value = value as i64),
                    );
                }
            }
        }
    }

    fn alibaba(&mut self, group: &Group) {
        fn on(change: impl Fn(&mut Group, f64)) -> impl Fn(&mut Policy, f64) {
            move |policy, value| policy.alibaba_mut().into_iter().for_each(|group| change(group, value))
        }
        "Group".clone_into(&mut self.owner);
        self.add(
            Place::top("minimum"),
            "minimum",
            group.minimum as f64,
            self.sizes(),
            on(|it, size| (it.minimum, it.desired) = (size as i64, it.desired.map(|it| it.max(size as i64)))),
        );
        self.add(
            Place::top("maximum"),
            "maximum",
            group.maximum as f64,
            self.sizes(),
            on(|it, size| it.maximum = size as i64),
        );
        self.add(
            Place::top("cooldown"),
            "cooldown",
            group.cooldown as f64,
            seconds(&COOLDOWNS[..7]),
            on(|it, value| it.cooldown = value as i64),
        );
        for alarm in &group.alarms {
            let id = alarm.id;
            self.owner.clone_from(&alarm.name);
            self.add(
                Place::item(id, "count"),
                "trigger after",
                alarm.count as f64,
                whole(COUNTS),
                on(move |it, value| it.edit_alarm(id, |it| it.count = value as i64)),
            );
            for (index, condition) in alarm.conditions.iter().enumerate() {
                let options = thresholds(condition.threshold, alarm.watched(condition).unit == "%");
                self.add(
                    alarm.condition_place(index, "threshold"),
                    "threshold",
                    condition.threshold,
                    options,
                    on(move |it, value| it.edit_alarm(id, |it| it.conditions[index].threshold = value)),
                );
            }
        }
        for rule in &group.rules {
            let id = rule.id;
            let edit = |change: RuleSetter| {
                on(move |it, value| it.edit_rule(id, |rule| change(&mut rule.kind, value)))
            };
            self.owner.clone_from(&rule.name);
            match &rule.kind {
                RuleKind::Simple(it) if it.adjustment != Adjustment::Total => {
                    let set = edit(Box::new(|kind, value| {
                        if let RuleKind::Simple(it) = kind {
                            it.value = value as i64
                        }
                    }));
                    self.add(
                        Place::item(id, "value"),
                        "step",
                        it.value as f64,
                        steps(it.adjustment == Adjustment::Percent, it.value),
                        set,
                    );
                }
                RuleKind::Steps(it) if it.adjustment != Adjustment::Total => {
                    for (index, step) in it.steps.iter().enumerate() {
                        let place = |field| Place::new(id, index as u32 + 1, field);
                        self.owner = format!("{}, step {}", rule.name, index + 1);
                        let set = edit(Box::new(move |kind, value| {
                            if let RuleKind::Steps(it) = kind {
                                it.steps[index].value = value as i64
                            }
                        }));
                        self.add(
                            place("value"),
                            "change",
                            step.value as f64,
                            steps(it.adjustment == Adjustment::Percent, step.value),
                            set,
                        );
                        let Some(edge) = step.upper.filter(|edge| *edge != 0.0) else { continue };
                        let options = thresholds(edge.abs(), false)
                            .into_iter()
                            .filter(|it| it.fract() == 0.0 || edge.fract() != 0.0)
                            .map(|it| it.copysign(edge))
                            .collect();
                        let set = edit(Box::new(move |kind, value| {
                            if let RuleKind::Steps(it) = kind {
                                it.move_edge(it.steps[index].high(), value)
                            }
                        }));
                        self.add(place("upper"), "band edge", edge, options, set);
                    }
                }
                RuleKind::Tracking(it) => {
                    let percent =
                        crate::alibaba::catalogue::find(&it.metric).is_some_and(|metric| metric.unit == "%");
                    let set = |change: fn(&mut crate::alibaba::Tracking, f64)| {
                        edit(Box::new(move |kind, value| {
                            if let RuleKind::Tracking(it) = kind {
                                change(it, value)
                            }
                        }))
                    };
                    self.add(
                        Place::item(id, "target"),
                        "target",
                        it.target,
                        thresholds(it.target, percent),
                        set(|it, value| it.target = value),
                    );
                    self.add(
                        Place::item(id, "out_count"),
                        "periods to scale out",
                        it.out_count as f64,
                        whole(COUNTS[1..4].to_vec()),
                        set(|it, value| it.out_count = value as i64),
                    );
                    self.add(
                        Place::item(id, "in_count"),
                        "periods to scale in",
                        it.in_count as f64,
                        whole(COUNTS[3..].to_vec()),
                        set(|it, value| it.in_count = value as i64),
                    );
                }
                _ => {}
            }
        }
        for task in group
            .tasks
            .iter()
            .filter(|task| task.weekly().is_some() || task.repeat == crate::alibaba::Repeat::Once)
        {
            let id = task.id;
            self.owner.clone_from(&task.name);
            self.add(
                Place::item(id, "launch"),
                "time",
                0.0,
                whole(LEADS),
                on(move |it, lead| {
                    it.edit_task(id, |task| {
                        let days =
                            task.weekly().map(|weekly| weekly.shifted(task.offset() - lead as i64).days);
                        task.set_local(
                            time::minute_of(task.local_launch()) - lead as i64,
                            days,
                            &task.zone.clone(),
                        );
                    });
                }),
            );
            if let TaskAction::Set { minimum: Some(minimum), desired: None, .. } = task.action {
                let set = on(move |it, size| {
                    it.edit_task(id, |task| {
                        if let TaskAction::Set { minimum, .. } = &mut task.action {
                            *minimum = Some(size as i64)
                        }
                    })
                });
                self.add(Place::item(id, "minimum"), "minimum", minimum as f64, self.sizes(), set);
            }
        }
    }
}
