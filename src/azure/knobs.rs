//! The fields of a setting that tuning may change.

use super::{Action, Edit, Field, Profile, Rule, Setting, Value, symbolic};
use crate::choice::Choice;
use crate::edit::knob::{self, Kind, Knob, Knobs};
use crate::sim::Direction;
use crate::time::Weekly;

/// The minutes that a rule's window and its cooldown may take.
fn timings(direction: Direction) -> (&'static [i64], &'static [i64]) {
    match direction {
        Direction::In => (&[15, 20, 30, 45, 60], &[10, 15, 20, 30, 35, 45, 60]),
        _ => (&[5, 10, 15], &[5, 10, 15]),
    }
}

impl Setting {
    pub fn knobs(&self) -> Vec<Knob<Edit>> {
        let mut knobs = Knobs::new();
        for profile in self.conditions() {
            knobs.owner = symbolic::readable(&profile.name);
            self.add_sizes(profile, &mut knobs);
            knobs.mark(&profile.place(Field::Minimum), Kind::Minimum);
            knobs.mark(&profile.place(Field::Maximum), Kind::Maximum);
            if let Some(recurrence) = profile.recurrence().filter(|_| !profile.is_companion()) {
                add_start(profile, recurrence.window, &mut knobs);
                // A condition that allows less than another lowers a bound by starting sooner.
                let is_smaller =
                    |other: &&Profile| profile.maximum < other.maximum || profile.minimum < other.minimum;
                let kind = if self.conditions().iter().any(is_smaller) { Kind::End } else { Kind::Start };
                knobs.mark(&profile.place(Field::Start), kind);
            }
            let own_rules = profile.rules.iter().filter(|_| !self.shares_rules(profile.id));
            for rule in own_rules.filter(|rule| rule.direction != Direction::None) {
                self.add_rule_knobs(profile, rule, &mut knobs);
            }
        }
        knobs.all
    }

    fn add_sizes(&self, profile: &Profile, knobs: &mut Knobs<Edit>) {
        let (ids, sizes) = ((profile.id, 0), knob::sizes(self.target.sizes(), self.extent().1));
        let minimum = profile.place(Field::Minimum);
        if profile.rules.is_empty() {
            knobs.add_whole((minimum, "size"), profile.minimum, sizes, move |size| {
                Edit::Set(ids, Value::Size(size))
            });
            return;
        }
        // The default gives way to either bound.
        let default = profile.default;
        let bound = move |value: Value, size: i64, passes_default: bool| {
            let moved = passes_default.then_some(Value::DefaultSize(size));
            [value].into_iter().chain(moved).map(|value| Edit::Set(ids, value)).collect()
        };
        knobs.add((minimum, "minimum"), profile.minimum as f64, sizes.clone(), move |size| {
            bound(Value::Minimum(size as i64), size as i64, size as i64 > default)
        });
        knobs.add((profile.place(Field::Maximum), "maximum"), profile.maximum as f64, sizes, move |size| {
            bound(Value::Maximum(size as i64), size as i64, default > size as i64)
        });
    }

    fn add_rule_knobs(&self, profile: &Profile, rule: &Rule, knobs: &mut Knobs<Edit>) {
        let (ids, metric) = ((profile.id, rule.id), self.watched_by(rule));
        let field = |field, name| (profile.rule_place(rule, field), name);
        knobs.owner =
            format!("{}, {} on {}", symbolic::readable(&profile.name), rule.direction.words(), metric.label);
        let thresholds =
            knob::thresholds(rule.threshold, metric.unit == "%" && rule.is_plain(), rule.direction);
        knobs.add(field(Field::Threshold, "threshold"), rule.threshold, thresholds, move |threshold| {
            vec![Edit::Set(ids, Value::Threshold(threshold))]
        });
        knobs.mark(&profile.rule_place(rule, Field::Threshold), Kind::of_threshold(rule.direction, &metric));
        let setting = move |value: fn(i64) -> Value| move |amount| Edit::Set(ids, value(amount));
        let (windows, cooldowns) = timings(rule.direction);
        let (mut windows, cooldowns) = (knob::seconds(windows), knob::seconds(cooldowns));
        if rule.direction == Direction::Out {
            windows = knob::no_longer(windows, rule.window);
        }
        knobs.add_whole(field(Field::Window, "window"), rule.window, windows, setting(Value::Window));
        knobs.add_whole(
            field(Field::Cooldown, "cooldown"),
            rule.cooldown,
            cooldowns,
            setting(Value::Cooldown),
        );
        if matches!(rule.action, Action::ChangeCount | Action::Percent) {
            let steps = knob::steps(rule.action == Action::Percent, rule.value.max(1), rule.direction);
            knobs.add_whole(field(Field::Value, "step"), rule.value, steps, setting(Value::Amount));
        }
    }
}

/// The end stays where it is.
fn add_start(profile: &Profile, window: Weekly, knobs: &mut Knobs<Edit>) {
    let (ids, start) = ((profile.id, 0), window.start.minutes());
    knobs.add_whole((profile.place(Field::Start), "start"), start, knob::starts_near(start), move |minute| {
        let later = minute - start;
        let length = window.length.map(|length| (i64::from(length) - later).max(15) as u16);
        Edit::Set(ids, Value::Weekly(Weekly { length, ..window.shifted(later) }))
    });
}
