use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "divided-average",
        severity: Severity::Warning,
        explanation: "Dividing by the instance count suits totals, such as a queue's length. A percentage is already an \
            average across instances, so dividing it again makes load look smaller the more instances there are.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for (profile, rule) in rules(setting).filter(|(_, rule)| rule.divided && rule.is_plain()) {
        let metric = setting.watched_by(rule);
        if !metric.nature.is_percent() {
            continue;
        }
        let blind_from = (1..1000).find(|size| !rule.operator.holds(100.0 / *size as f64, rule.threshold));
        let detail = match blind_from.filter(|_| rule.operator.side() == Direction::Out) {
            Some(size) => {
                format!("With {size} or more, even 100% does not reach {}.", metric.amount(rule.threshold))
            }
            None => "With 4, a load of 95% reads as 23.75%.".to_owned(),
        };
        let headline = format!(
            "{} is already an average, and is divided by the count again.",
            words::capitalised(&metric.label)
        );
        let finding = CHECK.code.at(profile.rule_place(rule, Field::Divided), headline, detail);
        found.push(finding.fix("Stop dividing", [profile.setting_rule(rule, Value::Divided(false))]));
    }
}
