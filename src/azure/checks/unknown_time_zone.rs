use super::*;
use crate::time::zone_search::search;

pub const CHECK: Check = Check {
    code: &Code {
        name: "unknown-time-zone",
        severity: Severity::Error,
        explanation: "Azure takes Windows time zone ids. A name that is no zone at all is an error. An IANA name \
            is a warning: it is simulated, and new exports write the Windows id for it.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    for profile in setting.profiles.iter().filter(|profile| !profile.is_helper()) {
        let Some(name) = profile.zone_name().filter(|name| !Zone::is_windows_name(name)) else { continue };
        let (place, quoted) = (profile.place(Field::Zone), words::quoted(name));
        let same_clock = Zone::windows_id(name);
        let guess = || Zone::windows_id(&search(name.split(' ').next()?, context.now, 1).first()?.name);
        let finding = match (same_clock, Zone::find(name)) {
            (Some(_), _) => CHECK
                .code
                .at(
                    place,
                    format!("{quoted} is not a Windows time zone id."),
                    "No source shows Azure taking other names.",
                )
                .graded(Severity::Warning),
            (None, Some(_)) => CHECK.code.at(
                place,
                format!("No Windows time zone keeps the same clock as {quoted}."),
                "Pick one that does, or UTC.",
            ),
            (None, None) => CHECK.code.at(place, format!("{quoted} is not a time zone."), ""),
        };
        let id = same_clock.or_else(guess).unwrap_or_default();
        found.push(finding.fix_if(
            !id.is_empty(),
            format!("Use {id}"),
            [profile.setting(Value::Zone(id.to_owned()))],
        ));
    }
}
