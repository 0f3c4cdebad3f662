use super::*;

pub const CHECK: Check<Group> = Check { code: &codes::DISABLED, yields_to: &["expired-schedule"], run };

fn run(group: &Group, _: &Context, found: &mut Findings) {
    if !group.active {
        let finding = CHECK.code.at(
            Place::top("active"),
            "The scaling group is not active.",
            "No task runs until it is enabled.",
        );
        found.push(finding.fix("Enable it", |it: &mut Group| it.active = true));
    }
    let off = |id, name: &str| {
        CHECK.code.at(
            Place::item(id, "enabled"),
            format!("{} is disabled.", quoted(name)),
            "It deploys and never runs.",
        )
    };
    found.extend(
        group
            .alarms
            .iter()
            .filter(|it| !it.enabled)
            .map(|it| off(it.id, &it.name).fix("Enable it", on_alarm(it.id, |it| it.enabled = true))),
    );
    found.extend(
        group
            .tasks
            .iter()
            .filter(|it| !it.enabled)
            .map(|it| off(it.id, &it.name).fix("Enable it", on_task(it.id, |it| it.enabled = true))),
    );
}
