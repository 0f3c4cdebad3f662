use super::*;

pub const CHECK: Check = Check { code: &codes::DISABLED, yields_to: &["expired-schedule"], run };

fn run(group: &Group, _: &Context, found: &mut Findings) {
    if !group.active {
        let finding = CHECK.code.at(
            Place::top(Field::Active),
            "The scaling group is not active.",
            "No task runs until it is enabled.",
        );
        found.push(finding.fix("Enable it", set(0, Value::Active(true))));
    }
    let alarms = group.alarms.iter().filter(|alarm| !alarm.enabled).map(|alarm| alarm.id);
    for id in alarms.chain(group.tasks.iter().filter(|task| !task.enabled).map(|task| task.id)) {
        let headline = format!("{} is disabled.", quoted(group.name_of(id)));
        let finding = CHECK.code.at(Place::item(id, Field::Enabled), headline, "It deploys and never runs.");
        found.push(finding.fix("Enable it", set(id, Value::Enabled(true))));
    }
}
