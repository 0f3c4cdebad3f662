use super::*;
use crate::alibaba::NotificationType;

pub const CHECK: Check = Check {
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
    if !group.rules.is_empty()
        && !group
            .notifications
            .iter()
            .any(|notification| notification.events.contains(&NotificationType::OutFailed))
    {
        let finding =
            CHECK.code.at(Place::top(Field::Notifications), "Nobody is told when a scale-out fails.", "");
        let edit =
            match group.notifications.iter().find(|notification| notification.arn.ends_with(":cloudmonitor"))
            {
                Some(existing) => Edit::on(
                    existing.id,
                    Value::Events([&existing.events[..], &[NotificationType::OutFailed]].concat()),
                ),
                None => Edit::Add(New::Notification),
            };
        found.push(finding.fix("Notify CloudMonitor", [edit]));
    }
}
