use super::*;
use crate::alibaba::Repeat;

pub const CHECK: Check<Group> = Check { code: &codes::EXPIRED_SCHEDULE, yields_to: &[], run };

fn run(group: &Group, context: &Context, found: &mut Findings) {
    for task in &group.tasks {
        let last = if task.repeat == Repeat::Once {
            Some(task.launch)
        } else {
            task.until.map(|until| until.max(task.launch))
        };
        if let Some(last) = last.map(time::minute_of).filter(|last| *last < context.now) {
            let (id, headline) = (
                task.id,
                format!("{} ended on {}.", quoted(&task.name), Zone::or_utc(&task.zone).date(last)),
            );
            found.push(
                CHECK
                    .code
                    .at(Place::item(id, "until"), headline, "It will not run again.")
                    .fix("Remove it", move |group: &mut Group| group.remove(id)),
            );
        }
    }
}
