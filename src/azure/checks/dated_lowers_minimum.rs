use super::{Check, Findings};
use crate::azure::{Field, Setting, Value, schedule};
use crate::finding::{Code, Context, Severity};

pub const CHECK: Check = Check {
    code: &Code {
        name: "dated-lowers-minimum",
        severity: Severity::Warning,
        explanation: "A condition with dates overrides every weekly one. If it was meant to add capacity and its minimum is below \
            that of a weekly condition, there is less than usual during those hours. One at or below the default's minimum is \
            taken to be meant, as for a holiday.",
    },
    yields_to: &["expired-schedule"],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    if setting.require_schedule().is_err() {
        return;
    }
    let mut weekly = setting.clone();
    weekly.profiles.retain(|profile| profile.dates().is_none());
    let usual = setting.default_condition().map_or(0, |profile| profile.minimum);
    for dated in setting.profiles.iter().filter(|profile| profile.minimum > usual) {
        let Some(span) = dated.dates().map(|dates| dates.span()).filter(|span| span.minutes() > 0) else {
            continue;
        };
        let first_week = crate::time::Span::lasting(span.start, span.minutes().min(crate::time::WEEK));
        let overridden = schedule::resolve(&weekly, first_week)
            .into_iter()
            .filter_map(|(_, index)| Some(&weekly.profiles[index?]));
        let Some(higher) = overridden
            .filter(|profile| profile.minimum > dated.minimum)
            .max_by_key(|profile| profile.minimum)
        else {
            continue;
        };
        let headline = format!(
            "{} keeps {} where {} would keep {}.",
            dated.title(),
            dated.minimum,
            weekly.shown_as(higher).title(),
            higher.minimum
        );
        let finding = CHECK.code.at(
            dated.place(Field::Minimum),
            headline,
            "A condition with dates overrides every weekly one.",
        );
        found.push(
            finding.fix(
                format!("Keep at least {}", higher.minimum),
                [dated.setting(Value::Floor(higher.minimum))],
            ),
        );
    }
}
