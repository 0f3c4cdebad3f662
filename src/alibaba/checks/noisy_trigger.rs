use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "noisy-trigger",
        severity: Severity::Warning,
        explanation: "A task that needs only a minute of breach acts on every blip, such as a deployment or a garbage \
            collection. The service's own default is three periods.",
    },
    yields_to: &["out-of-range"],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for alarm in group
        .alarms
        .iter()
        .filter(|alarm| alarm.period() > 0 && alarm.period().saturating_mul(alarm.count) <= 60)
    {
        let count = 180 / alarm.period();
        let headline = format!(
            "{} acts on a breach of only {}.",
            quoted(&alarm.name),
            words::duration(alarm.period().saturating_mul(alarm.count))
        );
        let finding = CHECK.code.at(
            Place::item(alarm.id, Field::Count),
            headline,
            "One blip is enough to resize the group.",
        );
        found.push(finding.fix(format!("Trigger after {count} periods"), set(alarm.id, Value::Count(count))));
    }
}
