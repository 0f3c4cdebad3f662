use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "schedule-sliver",
        severity: Severity::Warning,
        explanation: "The portal ends a window a minute before the next one starts, so the default runs in between. Its \
            bounds apply at once, and capacity lost to them does not come back by itself.",
    },
    yields_to: &[],
    run,
};

const LONGEST: i64 = 5;

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    let mut reported = Vec::new();
    for sliver in handovers(setting, context).iter().filter(|handover| {
        handover.minutes <= LONGEST && setting.is_default(setting.condition_of(handover.to))
    }) {
        let (before, minutes) = (setting.condition_of(sliver.from), sliver.minutes);
        if before.scales_like(sliver.to) || reported.contains(&before.id) {
            continue;
        }
        reported.push(before.id);
        let headline = format!(
            "At {}, {} runs for {} between two windows.",
            sliver.clock(),
            sliver.to.title(),
            words::minutes(minutes)
        );
        let detail = match before.minimum > sliver.to.maximum {
            true => format!("That cuts capacity from {} or more to {}.", before.minimum, sliver.to.maximum),
            false => format!("Its bounds, {}, apply at once.", sliver.to.range()),
        };
        let window = before.recurrence().map(|recurrence| recurrence.window).unwrap_or_default();
        let length = window.length.map(|length| length.saturating_add(minutes as u16));
        let close = [before.setting(Value::Weekly(time::Weekly { length, ..window }))];
        let finding = CHECK.code.at(before.place(Field::End), headline, detail);
        found.push(finding.fix_if(length.is_some(), "Close the gap", close));
    }
}
