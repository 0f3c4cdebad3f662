use super::*;
use crate::alibaba::{Adjustment, Join};
use crate::sim::comparison::common_value;

pub const CHECK: Check<Group> =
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
                alarm.condition_place(0, "threshold"),
                headline,
                format!("No value is {}.", alarm.trigger()),
            ));
        } else if alarm
            .effective
            .parse()
            .is_ok_and(|cron| !cron.is_always() && cron.upcoming(context.now, 1).is_empty())
        {
            found.push(CHECK.code.at(
                Place::item(alarm.id, "effective"),
                headline,
                "Its effective period names no real date.",
            ));
        }
    }
    if group.minimum == group.maximum && group.tasks.is_empty() && !group.all_alarms(0.0).is_empty() {
        found.push(CHECK.code.at(
            Place::top("maximum"),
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
            let (id, finding) = (
                rule.id,
                CHECK.code.at(
                    Place::item(rule.id, "value"),
                    format!("{} changes nothing.", quoted(&rule.name)),
                    detail,
                ),
            );
            found.push(finding.fix_if(simple.value != 0, "Move at least 1", move |group: &mut Group| {
                group.edit_rule(id, |rule| {
                    if let RuleKind::Simple(it) = &mut rule.kind {
                        it.least = Some(1)
                    }
                });
            }));
        }
    }
}
