use super::*;
use crate::alibaba::Event;

pub const CHECK: Check<Group> = Check {
    code: &Code {
        name: "no-failure-notification",
        severity: Severity::Note,
        explanation: "A scale-out can fail for lack of stock or quota, and after 30 days of failures the service stops trying. \
            Send failed and rejected activities to CloudMonitor, and route them there to e-mail, SMS or a webhook.",
    },
    yields_to: &["missing-part"],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    if !group.rules.is_empty() && !group.notifications.iter().any(|it| it.events.contains(&Event::OutFailed))
    {
        let finding =
            CHECK.code.at(Place::top("notifications"), "Nobody is told when a scale-out fails.", "");
        found.push(finding.fix("Notify CloudMonitor", |group: &mut Group| {
            match group.notifications.iter_mut().find(|it| it.arn.ends_with(":cloudmonitor")) {
                Some(existing) => existing.events.push(Event::OutFailed),
                None => group.add_notification(),
            }
        }));
    }
}
