use super::{Check, Findings, rules};
use crate::azure::{Field, Setting, Value};
use crate::finding::{Code, Context, Severity};
use crate::sim::{Aggregation, Statistic};
use crate::words;

pub const CHECK: Check = Check {
    code: &Code {
        name: "total-of-percentages",
        severity: Severity::Warning,
        explanation: "The rule adds up the samples of a percentage, and compares the sum with a threshold that reads like one \
            sample. Ten minutes at 8% add up to 80. Compare the average instead.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for (profile, rule) in rules(setting).filter(|(_, rule)| rule.threshold <= 100.0 && !rule.divided) {
        let metric = setting.watched_by(rule);
        let adds_minutes = rule.aggregation == Aggregation::Total && rule.window > rule.grain;
        if metric.unit != "%" || !(adds_minutes || rule.statistic == Statistic::Sum) {
            continue;
        }
        let headline = format!("The rule on {} adds up percentages.", setting.trigger(rule));
        let detail = match adds_minutes {
            true => format!(
                "Over {}, a steady {} reaches its threshold.",
                words::duration(rule.window),
                metric.amount(metric.threshold)
            ),
            false => "The sum grows with the number of samples and instances.".to_owned(),
        };
        let averages = [
            (rule.aggregation == Aggregation::Total).then_some(Value::Aggregation(Aggregation::Average)),
            (rule.statistic == Statistic::Sum).then_some(Value::Statistic(Statistic::Average)),
        ];
        let field = if adds_minutes { Field::Aggregation } else { Field::Statistic };
        let finding = CHECK.code.at(profile.rule_place(rule, field), headline, detail);
        found.push(finding.fix(
            "Compare the average",
            averages.into_iter().flatten().map(|value| profile.setting_rule(rule, value)),
        ));
    }
}
