use super::*;
use crate::azure::Role;

pub const CHECK: Check = Check {
    code: &Code {
        name: "dangling-companion",
        severity: Severity::Warning,
        explanation: "The portal shows an end time by pairing a condition with a second profile whose name points at \
            it. If that name points at nothing, or the days do not follow on, the schedule still runs, but not as one window.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in &setting.profiles {
        let Role::Companion { ends, stray_name: Some(name) } = &profile.role else { continue };
        let (paired, quoted) = (*ends, words::quoted(name));
        let set_role = |role: Role| [profile.setting(Value::Role(role))];
        let nameless = format!("An end time points at {quoted}, and no condition has that name.");
        let starts = profile.recurrence().map(|recurrence| recurrence.window.to_string()).unwrap_or_default();
        found.push(match (setting.profile(paired), setting.profiles.iter().find(|profile| profile.name == *name && profile.role == Role::Condition)) {
            (Some(ended), _) => CHECK.code.at(ended.place(Field::End), nameless, format!("It does end {}, but the portal will show it as a separate condition.", ended.title()))
                .fix("Point it there", set_role(Role::Companion { ends: paired, stray_name: None })),
            (None, Some(named)) => {
                let detail = format!("It starts {starts}. After a window that runs overnight, the end must fall on the next day.");
                CHECK.code.at(named.place(Field::End), format!("The end of {quoted} does not follow its start on every day."), detail)
                    .fix_if(named.recurrence().is_some(), "End it after each start", end_after_each_start(named, profile))
            }
            (None, None) => CHECK.code.at(profile.place(Field::Schedule), nameless, format!("It still starts {starts}."))
                .fix("Make it a condition of its own", set_role(Role::Condition)),
        });
    }
}

fn end_after_each_start(condition: &Profile, companion: &Profile) -> [Edit; 2] {
    let end = companion.recurrence().map(|recurrence| recurrence.window.start);
    [
        companion.setting(Value::Role(Role::Companion { ends: condition.id, stray_name: None })),
        condition.setting(Value::EndTime(end)),
    ]
}
