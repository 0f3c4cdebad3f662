use super::*;
use crate::azure::ScheduleKind;

pub const CHECK: Check = Check { code: &codes::EXPIRED_SCHEDULE, yields_to: &[], run };

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    let is_over = |profile: &Profile| profile.dates().is_some_and(|dates| dates.span().end <= context.now);
    let nothing_left = setting.profiles.iter().all(is_over);
    for profile in setting.profiles.iter().filter(|profile| is_over(profile)) {
        let ended =
            profile.dates().map(|dates| dates.end.format("%-d %B %Y").to_string()).unwrap_or_default();
        let finding = |detail| {
            CHECK.code.at(profile.place(Field::End), format!("{} ended on {ended}.", profile.title()), detail)
        };

        found.push(if nothing_left {
            finding("No profile applies now, so nothing scales.")
                .fix("Make it the default", [profile.setting(Value::ScheduleKind(ScheduleKind::None))])
        } else {
            finding("It will not apply again.").fix("Remove it", [removing(profile)])
        });
    }
}
