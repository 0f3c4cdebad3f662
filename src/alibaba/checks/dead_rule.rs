use super::*;
use crate::alibaba::cron::Cron;
use crate::alibaba::{Adjustment, Band, Join, Repeat};
use crate::sim::comparison::common_value;

pub const CHECK: Check =
    Check { code: &codes::DEAD_RULE, yields_to: &["step-wrong-side", "step-bounds-look-absolute"], run };

fn run(group: &Group, context: &Context, found: &mut Findings) {
    for alarm in &group.alarms {
        let possible = |condition: &Condition| {
            let metric = alarm.watched(condition);
            let together = |other: &&Condition| {
                std::ptr::eq(*other, condition)
                    || (alarm.join == Join::All
                        && (&other.metric, other.period, other.statistic)
                            == (&condition.metric, condition.period, condition.statistic))
            };
            let tests: Vec<_> = alarm
                .conditions
                .iter()
                .filter(together)
                .map(|condition| (condition.comparison.operator(), condition.threshold))
                .collect();
            common_value(&tests, if metric.unit == "%" { 100.0 } else { f64::INFINITY }).is_some()
        };
        let can_fire = if alarm.join == Join::All {
            alarm.conditions.iter().all(possible)
        } else {
            alarm.conditions.iter().any(possible)
        };
        let headline = format!("{} can never act.", quoted(&alarm.name));
        if !can_fire {
            found.push(CHECK.code.at(
                alarm.condition_place(0, Field::Threshold),
                headline,
                format!("No value is {}.", alarm.trigger()),
            ));
        } else if alarm
            .effective
            .parse()
            .is_ok_and(|cron| !cron.is_always() && cron.upcoming(context.now, 1).is_empty())
        {
            found.push(CHECK.code.at(
                Place::item(alarm.id, Field::Effective),
                headline,
                "Its effective period names no real date.",
            ));
        }
    }
    if group.minimum == group.maximum && group.tasks.is_empty() && !group.all_alarms(0.0).is_empty() {
        found.push(CHECK.code.at(
            Place::top(Field::Maximum),
            "No task can change anything.",
            format!("The minimum and the maximum are both {}.", group.minimum),
        ));
    }
    changes_of_nothing(group, found);
    targets_out_of_reach(group, found);
    bands_out_of_reach(group, found);
    for task in &group.tasks {
        let Repeat::Cron(text) = &task.repeat else { continue };
        if Cron::task(text).is_ok_and(|cron| !cron.is_always() && cron.upcoming(context.now, 1).is_empty()) {
            let headline = format!("{} never repeats.", quoted(&task.name));
            let detail = "Its expression names no real date, so it runs only once, at its first run.";
            found.push(CHECK.code.at(Place::item(task.id, Field::Repeat), headline, detail));
        }
    }
}

fn changes_of_nothing(group: &Group, found: &mut Findings) {
    for rule in &group.rules {
        let (least, is_stepped) = match &rule.kind {
            RuleKind::Simple(simple) => (simple.least, false),
            RuleKind::Steps(steps) => (steps.least, true),
            RuleKind::Tracking(_) | RuleKind::Kept(_) => continue,
        };
        for (part, (adjustment, value)) in (1..).zip(rule.adjustments()) {
            // A percentage is smallest at the least size from which the rule could still act.
            let from = (group.minimum + i64::from(value < 0)).clamp(0, crate::limits::SIZE);
            if adjustment == Adjustment::Total || adjustment.apply(value, least, from, !is_stepped) != from {
                continue;
            }
            let (ids, name) = match is_stepped {
                true => ((rule.id, part), format!("Step {part} of {}", quoted(&rule.name))),
                false => ((rule.id, 0), quoted(&rule.name)),
            };
            let place = Place::new(ids, Field::Value);
            found.push(if value == 0 {
                let one = if group.is_upward(rule.id) { 1 } else { -1 };
                CHECK.code.at(place, format!("{name} changes nothing."), "It adds 0.").fix_if(
                    adjustment == Adjustment::Quantity,
                    format!("Make it {}", adjustment.label(one)),
                    [Edit::Set(ids, Value::Change(one))],
                )
            } else {
                let headline = format!("{name} changes nothing at {}.", words::count(from, "instance"));
                let detail = format!("There, {} rounds to 0.", adjustment.label(value));
                CHECK
                    .code
                    .at(place, headline, detail)
                    .fix("Move at least 1", set(rule.id, Value::Least(Some(1))))
            });
        }
    }
}

fn targets_out_of_reach(group: &Group, found: &mut Findings) {
    for rule in &group.rules {
        let alarms = rule.generated_alarms(0.0);
        let Some((alarm, high)) = alarms.first().map(|alarm| (alarm, &alarm.conditions[0])) else { continue };
        let metric = alarm.watched(high);
        if metric.unit == "%" && high.threshold >= 100.0 {
            let headline = format!("{} can never scale out.", quoted(&rule.name));
            let detail = format!(
                "{} is never above its target of {}.",
                words::capitalised(&metric.label),
                metric.amount(high.threshold)
            );
            let finding = CHECK.code.at(Place::item(rule.id, Field::Target), headline, detail);
            found.push(finding.fix("Aim for 60%", set(rule.id, Value::Target(60.0))));
        }
    }
}

fn bands_out_of_reach(group: &Group, found: &mut Findings) {
    for (rule, steps) in step_rules(group) {
        let Some((alarm, condition)) = group.runner(rule.id) else { continue };
        let metric = alarm.watched(condition);
        let ceiling = if metric.unit == "%" { 100.0 } else { f64::INFINITY };
        let is_beyond = |band: &Band| {
            (band.low > ceiling && band.low > condition.threshold)
                || (band.high < 0.0 && band.high < condition.threshold)
        };
        for band in steps.bands(condition.threshold).into_iter().filter(is_beyond) {
            let ids = (rule.id, band.step as Id + 1);
            let start = if band.low > ceiling { band.low } else { band.high };
            let headline =
                format!("Step {} of {} starts at {}.", ids.1, quoted(&rule.name), metric.amount(start));
            let detail = format!("{} never has such a value.", words::capitalised(&metric.label));
            let finding = CHECK.code.at(Place::new(ids, Field::Value), headline, detail);
            found.push(finding.fix_if(steps.steps.len() > 1, "Remove the step", [Edit::Remove(ids)]));
        }
    }
}
