use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "window-cut-short",
        severity: Severity::Warning,
        explanation: "When one window lies inside another, the portal and the CLI end the inner one with a copy of \
            the default. The outer one does not come back unless a further profile starts it again.",
    },
    yields_to: &["schedule-inexpressible", "schedule-tie"],
    run,
};

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    let Some((span, meant, actual)) = mismatch(setting, context) else { return };
    let (Some(meant), Some(actual)) = (setting.profile(meant), setting.profile(actual)) else { return };
    let zone = Zone::or_utc(meant.zone_name().unwrap_or("UTC"));
    let headline = format!("{} is cut short at {}.", meant.title(), zone.format(span.start, "%a %H:%M"));
    let detail = format!("{} runs in its place for {}.", actual.title(), words::minutes(span.minutes()));
    let scheduled = if meant.is_companion() { actual } else { meant };
    found.push(
        CHECK
            .code
            .at(scheduled.place(Field::End), headline, detail)
            .fix("Let it resume", [Edit::RewriteEnds]),
    );
}
