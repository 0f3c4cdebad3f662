use super::{Check, Findings, going};
use crate::alibaba::{Edit, Field, Group};
use crate::finding::{Code, Context, Place, Severity};
use crate::sim::Direction;
use crate::words::quoted;

pub const CHECK: Check = Check {
    code: &Code {
        name: "tracking-held-back",
        severity: Severity::Warning,
        explanation: "A group scales in only while all of its scale-in tasks are in alarm. Target tracking brings a task of its own, \
            so one that is left over on the same metric, with a lower threshold, keeps the group larger than the target needs.",
    },
    yields_to: &[],
    run,
};

/// Of the target. The service scales in from about here.
const SCALE_IN_SHARE: f64 = 0.8;

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for rule in &group.rules {
        let Some(tracking) = rule.tracking().filter(|tracking| !tracking.disable_scale_in) else { continue };
        for alarm in going(group, Direction::In) {
            let is_stricter = |condition: &crate::alibaba::Condition| {
                condition.metric == tracking.metric && condition.threshold < tracking.target * SCALE_IN_SHARE
            };
            if alarm.conditions.iter().any(is_stricter) {
                let headline =
                    format!("{} holds back the scale-in of {}.", quoted(&alarm.name), quoted(&rule.name));
                let finding = CHECK.code.at(
                    Place::item(alarm.id, Field::Enabled),
                    headline,
                    format!("The group shrinks only with {}.", alarm.trigger()),
                );
                found.push(finding.fix(format!("Remove {}", alarm.name), [Edit::Remove((alarm.id, 0))]));
            }
        }
    }
}
