use super::*;
use crate::azure::Schedule;

pub const CHECK: Check<Setting> = Check { code: &codes::EXPIRED_SCHEDULE, yields_to: &[], run };

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    let is_over = |profile: &Profile| profile.dates().is_some_and(|dates| dates.span().end <= context.now);
    let nothing_left = setting.profiles.iter().all(is_over);
    for profile in setting.profiles.iter().filter(|profile| is_over(profile)) {
        let ended =
            profile.dates().map(|dates| dates.end.format("%-d %B %Y").to_string()).unwrap_or_default();
        let finding = |detail| {
            CHECK.code.at(profile.place("end"), format!("{} ended on {ended}.", profile.title()), detail)
        };
        let id = profile.id;
        found.push(if nothing_left {
            finding("No profile applies now, so nothing scales.")
                .fix("Make it the default", edit(profile, |it| it.schedule = Schedule::None))
        } else {
            finding("It will not apply again.")
                .fix("Remove it", move |setting: &mut Setting| setting.remove_condition(id))
        });
    }
}
