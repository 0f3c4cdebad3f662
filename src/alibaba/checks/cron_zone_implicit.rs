use super::*;
use crate::alibaba::Effective;
use crate::alibaba::cron::Form;
use crate::time::HOUR;

pub const CHECK: Check = Check {
    code: &Code {
        name: "cron-zone-implicit",
        severity: Severity::Warning,
        explanation: "The console reads an effective period in UTC, and the API reads the same digits in UTC+8. A `TZ=` \
            prefix settles it. Only `TZ=+08` and `TZ=+00` are documented.",
    },
    yields_to: &[],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for alarm in &group.alarms {
        let Some((cron, explicit)) =
            alarm.effective.parse().ok().filter(|cron| !cron.is_always()).zip(alarm.effective.api_form())
        else {
            continue;
        };
        let (what, detail) = match cron.form {
            Form::ImplicitZone => (
                "names no time zone",
                format!(
                    "The API reads it in UTC+8, and the console would read it in UTC. Simulated: {}",
                    cron.sentence()
                ),
            ),
            _ if ![0, 8 * HOUR].contains(&cron.offset) => {
                ("has an offset that is not documented", "Only TZ=+08 and TZ=+00 are.".to_owned())
            }
            _ => continue,
        };
        let finding = CHECK.code.at(
            Place::item(alarm.id, Field::Effective),
            format!("The effective period of {} {what}.", quoted(&alarm.name)),
            detail,
        );
        let documented = explicit.starts_with("TZ=+08 ") || explicit.starts_with("TZ=+00 ");
        found.push(finding.fix_if(
            documented,
            format!("Write {explicit}"),
            set(alarm.id, Value::Effective(Effective::typed(&explicit))),
        ));
    }
}
