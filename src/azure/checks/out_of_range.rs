use super::*;
use crate::azure::{Action, PredictiveMode, Schedule};
use crate::finding::Field as _;
use crate::finding::codes::Limit;
use crate::time::{DAY, TimeOfDay, Weekly};

pub const CHECK: Check = Check { code: &codes::OUT_OF_RANGE, yields_to: &[], run };

const HOUR: i64 = 3600;
const MOST_PROFILES: usize = 20;

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    whole_setting(setting, found);
    for profile in setting.conditions() {
        sizes(profile, found);
        schedule(profile, found);
        if profile.rules.len() > MOST_RULES {
            let headline = format!("{} has {} rules.", profile.title(), profile.rules.len());
            found.push(CHECK.code.at(
                profile.place(Field::Rules),
                headline,
                "Azure allows 10 in a condition.",
            ));
        }
        profile.rules.iter().for_each(|rule| of_rule(profile, rule, found));
    }
}

fn whole_setting(setting: &Setting, found: &mut Findings) {
    let count = setting.profiles.len();
    if !(1..=MOST_PROFILES).contains(&count) {
        let detail = "Azure takes from 1 to 20, and the end of each repeating window counts as one.";
        found.push(CHECK.code.at(
            Place::top(Field::Profiles),
            format!("The setting needs {count} profiles."),
            detail,
        ));
    }
    for extra in setting.profiles.iter().filter(|profile| profile.schedule == Schedule::None).skip(1) {
        let headline = format!("{} is a second condition without a schedule.", extra.title());
        found.push(CHECK.code.at(extra.place(Field::Schedule), headline, "Azure allows one default."));
    }
    if setting.target.kind == Kind::ServiceBus && ![1, 2, 4].contains(&setting.target.partitions) {
        let headline = format!("The namespace has {} partitions.", setting.target.partitions);
        found.push(CHECK.code.at(Place::top(Field::Partitions), headline, "It can have 1, 2 or 4."));
    }
    let Some(predictive) =
        setting.predictive.filter(|predictive| predictive.mode != PredictiveMode::Disabled)
    else {
        return;
    };
    let is_untold =
        setting.target.kind == Kind::Other && crate::azure::target::type_in(&setting.target.id).is_empty();
    if setting.target.kind != Kind::ScaleSet && !is_untold {
        let finding = CHECK.code.at(
            Place::top(Field::Predictive),
            "Predictive autoscale works on scale sets only.",
            "",
        );
        found.push(
            finding.fix(
                "Turn it off",
                [Value::Predictive(PredictiveMode::Disabled), Value::LookAhead(None)]
                    .map(|value| Edit::Set(TOP, value)),
            ),
        );
    }
    let set = |seconds| [Edit::Set(TOP, Value::LookAhead(Some(seconds)))];
    found.extend(predictive.look_ahead.and_then(|ahead| {
        Limit::seconds("look-ahead time", 60..=HOUR).check(Place::top(Field::LookAhead), ahead, set)
    }));
}

fn sizes(profile: &Profile, found: &mut Findings) {
    let sizes = [profile.minimum, profile.maximum, profile.default];
    let clamp_all = |_| profile.resizing(sizes.map(|size| size.clamp(0, 1000)));
    found.extend(Field::SIZES.into_iter().zip(sizes).find_map(|(field, size)| {
        Limit::number(field.key(), 0..=1000).check(profile.place(field), size, clamp_all)
    }));
}

fn schedule(profile: &Profile, found: &mut Findings) {
    let title = profile.title();
    if let Some(span) = profile.dates().map(|dates| dates.span()) {
        if span.minutes() <= 0 {
            found.push(CHECK.code.at(
                profile.place(Field::End),
                format!("{title} does not end after it starts."),
                "",
            ));
        } else if span.minutes() > 365 * DAY + 60 {
            let headline = format!("{title} lasts {}.", words::count(span.minutes() / DAY, "day"));
            found.push(CHECK.code.at(profile.place(Field::End), headline, "A fixed date may last 365 days."));
        }
    }
    let Some(recurrence) = profile.recurrence() else { return };
    if recurrence.window.days.is_empty() {
        found.push(CHECK.code.at(
            profile.place(Field::Days),
            format!("{title} repeats on no day."),
            "Pick at least one.",
        ));
    }
    if let Some((hours, minutes)) = &recurrence.listed {
        let end = TimeOfDay::new(
            hours.last().map_or(0, |hour| hour % 24),
            minutes.last().map_or(0, |minute| minute % 60),
        );
        let window = Weekly::between(recurrence.window.days, recurrence.window.start, end);
        let detail = "Each list takes one value, and they are not a range. An end needs a second profile.";
        let finding = CHECK.code.at(
            profile.place(Field::Start),
            format!("{title} lists hours {hours:?} and minutes {minutes:?}."),
            detail,
        );
        let change = [profile.setting(Value::Weekly(window))];
        found.push(finding.fix(format!("Run from {} to {end}", window.start), change));
    }
}

fn of_rule(profile: &Profile, rule: &Rule, found: &mut Findings) {
    let check = |limit: Limit, present: i64, value: fn(i64) -> Value| {
        let place = profile.rule_place(rule, value(present).fields()[0]);
        limit.check(place, present, |nearest| [profile.setting_rule(rule, value(nearest))])
    };
    // Microsoft's own logs show windows of one and two minutes at work, and Terraform allows a value of 0.
    let doubtful = |lenient: bool| {
        move |finding: Finding<Edit>| if lenient { finding.graded(Severity::Warning) } else { finding }
    };
    let grain = check(Limit::seconds("time grain", 60..=12 * HOUR), rule.grain, Value::Grain);
    let shortest = rule.grain.clamp(300, 12 * HOUR);
    let window = check(Limit::seconds("window", shortest..=12 * HOUR), rule.window, Value::Window);
    let most = if rule.action == Action::NextSize { 1 } else { i64::from(i32::MAX) };
    let value = check(Limit::number("action's value", 1..=most), rule.value, Value::Amount);
    if grain.is_none() && ![1, 5, 15, 30, 60, 360, 720].map(|minutes| minutes * 60).contains(&rule.grain) {
        let headline = format!("Metrics are not offered at a grain of {}.", words::duration(rule.grain));
        let finding =
            CHECK.code.at(profile.rule_place(rule, Field::Grain), headline, "").graded(Severity::Warning);
        found.push(finding.fix("Make it 1 min", [profile.setting_rule(rule, Value::Grain(60))]));
    }
    found.extend(grain);
    found.extend(window.map(doubtful((60..shortest).contains(&rule.window))));
    found.extend(value.map(doubtful(rule.value == 0 || (rule.value > 1 && rule.action == Action::NextSize))));
    found.extend(check(Limit::seconds("cooldown", 60..=168 * HOUR), rule.cooldown, Value::Cooldown));
}
