use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "fixed-date-ambiguous",
        severity: Severity::Note,
        explanation: "Azure's tools write `Z` or `+00:00` after a fixed date even when it has another time zone. The \
            digits are taken as that zone's clock, which is what the tools' behaviour implies. No document confirms it.",
    },
    yields_to: &["expired-schedule", "unknown-time-zone"],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in &setting.profiles {
        let Some((dates, offset)) = profile.dates().and_then(|dates| Some((dates, dates.written_offset?)))
        else {
            continue;
        };
        let (simulated, other) = (dates.span().start, time::minute_of(dates.start) - offset);
        if simulated != other {
            let [simulated, other] = [simulated, other].map(|at| Zone::utc().moment(at));
            let headline = format!("The start of {} has both an offset and a time zone.", profile.title());
            let detail = format!(
                "On the clock of {} it is {simulated} UTC, which is simulated. By its offset it is {other} UTC.",
                dates.zone
            );
            found.push(CHECK.code.at(profile.place(Field::Start), headline, detail));
        }
    }
}
