use super::*;
use crate::alibaba::{Asked, Effective, Fit};
use crate::time::{DAY, Days, TimeOfDay, Weekly};

pub const CHECK: Check = Check {
    code: &Code {
        name: "cron-approximate",
        severity: Severity::Warning,
        explanation: "One effective period covers whole hours, or the same minutes of each hour, and has no documented \
            weekday field. What was asked is then not what is deployed. The preview shows what is deployed.",
    },
    yields_to: &[],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    for alarm in &group.alarms {
        let at = |headline: String, detail: String| {
            CHECK.code.at(Place::item(alarm.id, Field::Effective), headline, detail)
        };
        if alarm.effective.parse().is_ok_and(|cron| cron.some_seconds) {
            let detail = "In the other seconds it is not effective. The preview counts the whole minute. Write * as the first field.";
            found.push(at(
                format!("The effective period of {} names only some seconds.", quoted(&alarm.name)),
                detail.to_owned(),
            ));
        }
        let Some(asked) = &alarm.effective.asked else { continue };
        let hours =
            |asked: &Asked| Weekly { days: Days::EVERY, ..asked.window }.to_string().replace("daily ", "");
        let ask = |asked: Asked| set(alarm.id, Value::Effective(Effective::from_asked(asked)));
        if asked.window.days != Days::EVERY {
            let headline =
                format!("{} is effective on {} too.", quoted(&alarm.name), asked.window.days.others());
            let detail = format!(
                "An effective period has no documented weekday field, so {} needs scheduled tasks.",
                asked.window.days
            );
            let daily = Asked { window: Weekly { days: Days::EVERY, ..asked.window }, ..asked.clone() };
            let cap = ask(daily.clone()).into_iter().chain(cap_on_other_days(group, asked));
            let can_cap = group.direction_of(alarm) == Direction::Out
                && !asked.window.days.is_empty()
                && group.minimum < group.maximum
                && !group.guesses_bounds();
            let label = format!(
                "Hold the group at {} on {} by scheduled tasks",
                group.minimum,
                asked.window.days.others()
            );
            let finding = at(headline, detail).fix_if(can_cap, label, cap);
            found.push(finding.fix("Accept every day", ask(daily)));
        } else if let Some(wider) = asked.fitted(Fit::Wider).filter(|_| !asked.is_exact()) {
            let extra =
                i64::from(wider.window.length.unwrap_or(0)) - i64::from(asked.window.length.unwrap_or(0));
            let detail = format!(
                "As deployed it lasts {}, which is {} more every day.",
                hours(&wider),
                words::minutes(extra)
            );
            let pieces = asked.pieces();
            let further = pieces[1..].iter().map(|piece| {
                Edit::Add(New::Period { of: alarm.id, effective: Effective::from_asked(piece.clone()) })
            });
            let split = ask(pieces[0].clone()).into_iter().chain(further);
            let mut finding = at(format!("One expression cannot say {}.", hours(asked)), detail)
                .fix(format!("Split into {} tasks", pieces.len()), split);
            for fitted in [Some(wider), asked.fitted(Fit::Narrower)].into_iter().flatten() {
                finding = finding.fix(format!("Use {}", hours(&fitted)), ask(fitted));
            }
            found.push(finding);
        }
    }
}

/// Lowers the maximum to the minimum as the days off begin, and raises it again as they end.
fn cap_on_other_days(group: &Group, asked: &Asked) -> [Edit; 2] {
    let days = asked.window.days;
    // A window that runs past midnight reaches into the first day off, and the night before the first day on is none of it.
    let end = asked.window.start.minutes() + i64::from(asked.window.length.unwrap_or(0));
    let (cap_at, lift_at) = if end > DAY {
        (TimeOfDay::from_minutes(end), asked.window.start)
    } else {
        (TimeOfDay::new(0, 0), TimeOfDay::new(0, 0))
    };
    [("cap-days-off", group.minimum, days.others(), cap_at), ("lift-cap", group.maximum, days, lift_at)].map(
        |(name, maximum, on, at)| {
            let first_days = on.iter().filter(|day| !on.has(day - 1)).collect();
            Edit::Add(New::Task {
                name: name.to_owned(),
                action: TaskAction::Set {
                    minimum: None,
                    maximum: Some(maximum),
                    desired: group.desired.map(|_| group.minimum),
                },
                when: Weekly::starting(first_days, at),
                zone: asked.zone.clone(),
            })
        },
    )
}
