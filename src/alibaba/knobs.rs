//! The fields of a group that tuning may change.

use super::{
    Adjustment, Alarm, Edit, Field, Group, Repeat, Rule, RuleKind, Step, Steps, Task, TaskAction, Tracking,
    Value, catalogue,
};
use crate::edit::knob::{self, Kind, Knob, Knobs};
use crate::finding::{Id, Ids, Place, TOP};
use crate::numbers::tidy;
use crate::sim::{Direction, Sizes};

/// The periods in a row that must breach before scaling out, and before scaling in.
const OUT_COUNTS: [i64; 3] = [2, 3, 5];
const IN_COUNTS: [i64; 4] = [10, 15, 20, 30];
const COOLDOWN_MINUTES: [i64; 4] = [1, 3, 5, 10];

fn changes(adjustment: Adjustment, current: i64) -> Vec<f64> {
    knob::steps(adjustment == Adjustment::Percent, current, Direction::of_change(current))
}

fn setting(ids: Ids, value: fn(i64) -> Value) -> impl Fn(i64) -> Edit {
    move |amount| Edit::Set(ids, value(amount))
}

impl Group {
    /// Thresholds come before band edges, which are values of the metric and must be set after them.
    pub fn knobs(&self) -> Vec<Knob<Edit>> {
        let mut knobs = Knobs::new();
        self.add_own_knobs(&mut knobs);
        self.alarms.iter().for_each(|alarm| add_alarm(alarm, self.direction_of(alarm), &mut knobs));
        for rule in &self.rules {
            knobs.owner.clone_from(&rule.name);
            match &rule.kind {
                RuleKind::Simple(simple) if simple.adjustment != Adjustment::Total => {
                    let steps = changes(simple.adjustment, simple.value);
                    let field = (Place::item(rule.id, Field::Value), "step");
                    knobs.add_whole(field, simple.value, steps, setting((rule.id, 0), Value::Change));
                }
                RuleKind::Steps(steps) if steps.adjustment != Adjustment::Total => {
                    self.add_steps(rule, steps, &mut knobs)
                }
                RuleKind::Tracking(tracking) => add_tracking(rule.id, tracking, &mut knobs),
                RuleKind::Simple(_) | RuleKind::Steps(_) | RuleKind::Kept(_) => {}
            }
        }
        for task in self.tasks.iter().filter(|task| task.weekly().is_some() || task.repeat == Repeat::Once) {
            self.add_task_knobs(task, &mut knobs);
        }
        knobs.all
    }

    fn size_options(&self) -> Vec<f64> {
        knob::sizes(Sizes::Whole, self.maximum)
    }

    fn add_own_knobs(&self, knobs: &mut Knobs<Edit>) {
        // A tuned guess would be deployed as if it were known.
        if self.guesses_bounds() || self.guesses(Field::Cooldown) {
            return;
        }
        "Group".clone_into(&mut knobs.owner);
        let desired = self.desired;
        knobs.add(
            (Place::top(Field::Minimum), "minimum"),
            self.minimum as f64,
            self.size_options(),
            move |size| {
                let size = size as i64;
                let raised = desired.filter(|desired| *desired < size).map(|_| Value::Desired(Some(size)));
                [Value::Minimum(size)].into_iter().chain(raised).map(|value| Edit::Set(TOP, value)).collect()
            },
        );
        let maximum = (Place::top(Field::Maximum), "maximum");
        knobs.add_whole(maximum, self.maximum, self.size_options(), setting(TOP, Value::Maximum));
        knobs.mark(&Place::top(Field::Minimum), Kind::Minimum);
        knobs.mark(&Place::top(Field::Maximum), Kind::Maximum);
        let cooldowns = knob::seconds(&COOLDOWN_MINUTES);
        knobs.add_whole(
            (Place::top(Field::Cooldown), "cooldown"),
            self.cooldown,
            cooldowns,
            setting(TOP, Value::Cooldown),
        );
    }

    fn add_steps(&self, rule: &Rule, steps: &Steps, knobs: &mut Knobs<Edit>) {
        for (part, step) in (1..).zip(&steps.steps) {
            let ids = (rule.id, part);
            knobs.owner = format!("{}, step {part}", rule.name);
            // A larger breach keeps at least as large a change.
            let mut options = changes(steps.adjustment, step.value);
            options.retain(|option| {
                let keeps_order =
                    |other: &Step| (other.value - step.value) * (other.value - *option as i64) >= 0;
                steps.steps.iter().all(keeps_order)
            });
            knobs.add_whole(
                (Place::new(ids, Field::Value), "change"),
                step.value,
                options,
                setting(ids, Value::Change),
            );

            let Some((alarm, condition)) = self.runner(rule.id) else { continue };
            let Some(edge) = step.upper.filter(|edge| *edge != 0.0) else { continue };
            let above =
                (1..).zip(&steps.steps).find(|(_, other)| other.lower == Some(edge)).map(|(part, _)| part);
            let Some(starting_there) = (if condition.comparison.is_upward() { above } else { Some(part) })
            else {
                continue;
            };
            let value = tidy(condition.threshold + edge);
            let options =
                knob::thresholds(value, alarm.watched(condition).unit == "%", self.direction_of(alarm));
            let (alarm, step, narrowest) = (alarm.id, (rule.id, starting_there), tidy(edge.abs() / 2.0));
            knobs.add((Place::new(ids, Field::Upper), "band edge"), value, options, move |to| {
                vec![Edit::MoveEdge { alarm, step, to, narrowest }]
            });
            knobs.mark(&Place::new(ids, Field::Upper), Kind::BandEdge);
        }
    }

    fn add_task_knobs(&self, task: &Task, knobs: &mut Knobs<Edit>) {
        let (id, launch) = (task.id, task.launch_minute());
        knobs.owner.clone_from(&task.name);
        knobs.add_whole(
            (Place::item(id, Field::Launch), "time"),
            launch,
            knob::starts_near(launch),
            move |minute| Edit::on(id, Value::Later(minute - launch)),
        );
        let raises =
            matches!(task.action, TaskAction::Set { minimum: Some(minimum), .. } if minimum > self.minimum);
        knobs.mark(&Place::item(id, Field::Launch), if raises { Kind::Start } else { Kind::End });
        if let TaskAction::Set { minimum: Some(minimum), desired: None, .. } = task.action {
            knobs.add_whole(
                (Place::item(id, Field::Minimum), "minimum"),
                minimum,
                self.size_options(),
                move |size| Edit::on(id, Value::TaskMinimum(Some(size))),
            );
            knobs.mark(&Place::item(id, Field::Minimum), Kind::Minimum);
        }
    }
}

fn add_alarm(alarm: &Alarm, direction: Direction, knobs: &mut Knobs<Edit>) {
    knobs.owner.clone_from(&alarm.name);
    let count = (Place::item(alarm.id, Field::Count), "trigger after");
    let counts = if direction == Direction::In {
        knob::whole(IN_COUNTS)
    } else {
        knob::no_longer(knob::whole(OUT_COUNTS), alarm.count)
    };
    knobs.add_whole(count, alarm.count, counts, setting((alarm.id, 0), Value::Count));
    for (index, condition) in alarm.conditions.iter().enumerate() {
        let place = alarm.condition_place(index, Field::Threshold);
        let (ids, options) = (
            place.ids(),
            knob::thresholds(condition.threshold, alarm.watched(condition).unit == "%", direction),
        );
        knobs.add((place.clone(), "threshold"), condition.threshold, options, move |threshold| {
            vec![Edit::Set(ids, Value::Threshold(threshold))]
        });
        knobs.mark(&place, Kind::of_threshold(direction, &alarm.watched(condition)));
    }
}

fn add_tracking(id: Id, tracking: &Tracking, knobs: &mut Knobs<Edit>) {
    let percent = catalogue::find(&tracking.metric).is_some_and(|metric| metric.unit == "%");
    let mut targets = knob::thresholds(tracking.target, percent, Direction::Out);
    // The metric stays around its target, where it only touches a threshold.
    targets.retain(|target| !percent || *target <= 75.0);
    knobs.add((Place::item(id, Field::Target), "target"), tracking.target, targets, move |target| {
        vec![Edit::on(id, Value::Target(target))]
    });
    knobs.mark(&Place::item(id, Field::Target), Kind::OutThreshold);
    let out = (Place::item(id, Field::OutCount), "periods to scale out");
    knobs.add_whole(
        out,
        tracking.out_count,
        knob::no_longer(knob::whole(OUT_COUNTS), tracking.out_count),
        setting((id, 0), Value::OutCount),
    );
    let back = (Place::item(id, Field::InCount), "periods to scale in");
    knobs.add_whole(back, tracking.in_count, knob::whole(IN_COUNTS), setting((id, 0), Value::InCount));
}
