use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "schedule-inexpressible",
        severity: Severity::Error,
        explanation: "Windows in different time zones can change order when one zone's clocks move. Azure knows only \
            weekly starts, so then no set of profiles gives the right result all year. Put them in one zone.",
    },
    yields_to: &["schedule-tie"],
    run,
};

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    if mismatch(setting, context).is_none() {
        return;
    }
    let mut rebuilt = setting.clone();
    rebuilt.rebuild_helpers();
    let Some((span, meant, actual)) = mismatch(&rebuilt, context) else { return };
    let (Some(meant), Some(actual)) = (rebuilt.profile(meant), rebuilt.profile(actual)) else { return };
    let headline = format!("Azure cannot keep {} and {} in order all year.", meant.title(), actual.title());
    let when = format!("From {} UTC, for {}", Zone::utc().moment(span.start), words::minutes(span.minutes()));
    let detail = format!("{when}, {} would run in place of {}.", actual.title(), meant.title());
    let scheduled = if meant.is_companion() { actual } else { meant };
    found.push(CHECK.code.at(scheduled.place(Field::Zone), headline, detail));
}
