use super::*;
use crate::azure::Schedule;
use crate::time::{TimeOfDay, Weekly};

pub const CHECK: Check = Check {
    code: &Code {
        name: "default-unreachable",
        severity: Severity::Warning,
        explanation: "A recurrence has a start and no end: it lasts until another one starts. With even one of them, \
            Azure never chooses the profile that has no schedule. An end is a second recurrence that copies the default.",
    },
    yields_to: &["companions-differ"],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    let recurring: Vec<&Profile> = setting
        .profiles
        .iter()
        .filter(|profile| profile.recurrence().is_some_and(|recurrence| !recurrence.window.days.is_empty()))
        .collect();
    let plain = setting.profiles.iter().find(|profile| profile.schedule == Schedule::None);
    let Some(default) = plain.filter(|plain| {
        !recurring.is_empty()
            && !recurring.iter().any(|profile| profile.is_companion() && profile.scales_like(plain))
    }) else {
        return;
    };
    if recurring
        .iter()
        .any(|profile| profile.recurrence().is_some_and(|recurrence| recurrence.listed.is_some()))
    {
        return;
    }
    let headline = match default.rules.is_empty() {
        true => format!("{} is active 0 h a week.", default.title()),
        false => format!("{} and its rules are active 0 h a week.", default.title()),
    };
    let detail = match recurring[..] {
        [only] => format!("{} has no end, so it runs all 168 hours.", only.title()),
        _ => "Each repeating condition lasts until the next one starts, so together they fill the week."
            .to_owned(),
    };
    let mut finding = CHECK.code.at(default.place(Field::Schedule), headline, detail);

    if let [only] = recurring[..]
        && let Some(Weekly { start, length: None, .. }) =
            only.recurrence().map(|recurrence| recurrence.window)
    {
        let end = TimeOfDay::new(if start.hour() < 12 { 18 } else { start.hour() + 8 }, 0);
        let give_end = [only.setting(Value::EndTime(Some(end)))];
        finding = finding.fix(format!("Return to it at {end}"), give_end);
    } else if let Some(widest) = recurring
        .iter()
        .filter(|profile| profile.rules.is_empty() && !default.rules.is_empty())
        .max_by_key(|profile| profile.maximum)
    {
        let moving = [Edit::TakeRules { heir: widest.id, donor: default.id }, removing(default)];
        finding = finding.fix(format!("Move its rules into {}", widest.title()), moving);
    }
    found.push(finding.fix("Remove it", [removing(default)]));
}
