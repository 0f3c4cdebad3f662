use super::*;

pub const CHECK: Check = Check { code: &codes::INVALID_NAME, yields_to: &[], run };

fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || ('\u{4e00}'..='\u{9fa5}').contains(&c)
}

fn is_allowed(c: char) -> bool {
    is_letter(c) || "_-.".contains(c)
}

fn run(group: &Group, _: &Context, found: &mut Findings) {
    let lists: [Vec<(Id, &str)>; 4] = [
        vec![(0, &group.name)],
        group.rules.iter().map(|rule| (rule.id, rule.name.as_str())).collect(),
        // The service gives its own generated tasks longer names than it takes.
        group
            .alarms
            .iter()
            .filter(|alarm| !alarm.name.starts_with("TargetTracking-"))
            .map(|alarm| (alarm.id, alarm.name.as_str()))
            .collect(),
        group.tasks.iter().map(|task| (task.id, task.name.as_str())).collect(),
    ];
    for names in &lists {
        for (index, &(id, name)) in
            names.iter().enumerate().filter(|(_, (_, name))| !crate::source::symbol::is_in(name))
        {
            let well_formed = (2..=64).contains(&name.chars().count())
                && name.starts_with(is_letter)
                && name.chars().all(is_allowed);
            let (headline, detail) = match names[..index].iter().any(|(_, other)| *other == name) {
                _ if !well_formed => (
                    format!("{} is not a valid name.", quoted(name)),
                    "It takes 2 to 64 letters, digits, “_”, “-” and “.”, and starts with a letter or digit.",
                ),
                true => (format!("The name {} is used twice.", quoted(name)), ""),
                false => continue,
            };
            let cleaned: String = name
                .replace(|c| !is_allowed(c), "-")
                .trim_matches(|c| !is_letter(c))
                .chars()
                .take(60)
                .collect();
            let free = group.free_name(if cleaned.chars().count() < 2 { "unnamed" } else { &cleaned });
            found.push(
                CHECK
                    .code
                    .at(Place::item(id, Field::Name), headline, detail)
                    .fix(format!("Name it {free}"), set(id, Value::Name(free))),
            );
        }
    }
    for id in group.vswitches().iter().filter(|id| !id.starts_with("vsw-")) {
        let headline = format!("{} is not the id of a vSwitch.", quoted(id));
        found.push(CHECK.code.at(Place::top(Field::VSwitches), headline, "An id starts with vsw-."));
    }
    for notification in &group.notifications {
        let known = match notification.arn.split(':').collect::<Vec<_>>()[..] {
            ["acs", "ess" | "mns", _, _, to] => {
                to == "cloudmonitor"
                    || to
                        .split_once('/')
                        .is_some_and(|(kind, name)| ["queue", "topic"].contains(&kind) && !name.is_empty())
            }
            _ => false,
        };
        let detail = "It must be acs:ess:REGION:ACCOUNT:cloudmonitor, or acs:mns:REGION:ACCOUNT: followed by queue/NAME or topic/NAME.";
        found.extend((!known).then(|| {
            CHECK.code.at(
                Place::item(notification.id, Field::Arn),
                format!("{} is not a place to notify.", quoted(&notification.arn)),
                detail,
            )
        }));
    }
}
