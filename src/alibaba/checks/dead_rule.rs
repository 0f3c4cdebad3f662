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
                .map(|it| (it.comparison.operator(), it.threshold))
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
    for (rule, simple) in group.rules.iter().filter_map(|rule| Some((rule, rule.simple()?))) {
        let from = group.maximum.clamp(0, crate::limits::SIZE);
        if simple.adjustment != Adjustment::Total
            && simple.adjustment.apply(simple.value, simple.least, from, true) == from
        {
            let detail =
                format!("Even at {from} instances, {} comes to 0.", simple.adjustment.label(simple.value));
            let headline = format!("{} changes nothing.", quoted(&rule.name));
            let finding = CHECK.code.at(Place::item(rule.id, Field::Value), headline, detail);
            found.push(finding.fix_if(
                simple.value != 0,
                "Move at least 1",
                set(rule.id, Value::Least(Some(1))),
            ));
        }
    }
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
