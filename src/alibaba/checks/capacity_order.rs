use super::*;

pub const CHECK: Check = Check { code: &codes::CAPACITY_ORDER, yields_to: &[], run };

fn run(group: &Group, _: &Context, found: &mut Findings) {
    let (minimum, maximum) = (group.minimum, group.maximum);
    if minimum > maximum {
        let finding = CHECK.code.at(
            Place::top(Field::Minimum),
            format!("The minimum, {minimum}, is above the maximum, {maximum}."),
            "",
        );
        found.push(finding.fix("Swap them", group.resizing(maximum, minimum)));
    } else if let Some(desired) = group.desired.filter(|size| !(minimum..=maximum).contains(size)) {
        let nearest = desired.clamp(minimum, maximum);
        let finding = CHECK.code.at(
            Place::top(Field::Desired),
            format!("The desired size, {desired}, is outside {minimum} to {maximum}."),
            "",
        );
        found.push(finding.fix(format!("Make it {nearest}"), set(0, Value::Desired(Some(nearest)))));
    }
    let sets = group.tasks.iter().filter_map(|task| {
        if let TaskAction::Set { minimum, maximum, desired } = task.action {
            Some((task, minimum, maximum, desired))
        } else {
            None
        }
    });
    // Another task may have moved the bounds by then, so the loosest that any sets is allowed for.
    let lowest = sets.clone().filter_map(|(_, minimum, ..)| minimum).fold(minimum, i64::min);
    let highest = sets.clone().filter_map(|(_, _, maximum, _)| maximum).fold(maximum, i64::max);
    for (task, low, high, desired) in sets {
        let (low, high) = (low.unwrap_or(lowest), high.unwrap_or(highest));
        if minimum <= maximum && (low > high || desired.is_some_and(|size| size < low || size > high)) {
            let fault = match desired {
                Some(size) if low <= high => {
                    format!("a desired size of {size}, outside the bounds of {low} to {high}")
                }
                _ => format!("a minimum of {low}, above the maximum of {high}"),
            };
            let headline = format!("{} would leave the group with {fault}.", quoted(&task.name));
            found.push(CHECK.code.at(
                Place::item(task.id, Field::Minimum),
                headline,
                "The service rejects it.",
            ));
        }
    }
}
