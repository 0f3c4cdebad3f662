use super::*;

pub const CHECK: Check = Check { code: &codes::EXPIRED_SCHEDULE, yields_to: &[], run };

fn run(group: &Group, context: &Context, found: &mut Findings) {
    for task in group.tasks.iter().filter(|task| task.life().end <= context.now) {
        let headline = format!(
            "{} ended on {}.",
            quoted(&task.name),
            Zone::or_utc(&task.zone).date(task.life().end - 1)
        );
        let finding = CHECK.code.at(Place::item(task.id, Field::Until), headline, "It will not run again.");
        found.push(finding.fix("Remove it", [Edit::Remove((task.id, 0))]));
    }
}
