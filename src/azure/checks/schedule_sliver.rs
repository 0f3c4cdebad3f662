use super::*;

pub const CHECK: Check<Setting> = Check {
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
    for sliver in handovers(setting, context)
        .iter()
        .filter(|it| it.minutes <= LONGEST && setting.is_default(setting.condition_of(it.to)))
    {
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
        let close = edit(before, move |it| {
            let length = it.recurrence_mut().and_then(|it| it.window.length.as_mut());
            length.into_iter().for_each(|length| *length = length.saturating_add(minutes as u16));
        });
        let can_close = before.recurrence().is_some_and(|it| it.window.length.is_some());
        found.push(CHECK.code.at(before.place("end"), headline, detail).fix_if(
            can_close,
            "Close the gap",
            close,
        ));
    }
}
