use super::*;

pub const CHECK: Check = Check { code: &codes::NEVER_SCALES_IN, yields_to: &[], run };

fn run(group: &Group, context: &Context, found: &mut Findings) {
    let alarms = group.all_alarms(0.0);
    // A scale-in task that is merely disabled has a finding of its own.
    let shrinks = alarms.iter().any(|alarm| group.direction_of(alarm) == Direction::In)
        || scheduled_move(group, Direction::In);
    let out = alarms.iter().find(|alarm| alarm.enabled && group.direction_of(alarm) == Direction::Out);
    let Some(id) = out.map(|alarm| alarm.id).filter(|_| !shrinks && group.minimum < group.maximum) else {
        return;
    };
    let idle = group.maximum - group.minimum;
    let cost = context.tariff.words(idle as f64 * crate::money::MONTH_HOURS);
    let detail =
        format!("After one peak, up to {} can sit idle, at {cost} a month.", words::count(idle, "instance"));
    let finding = |field| CHECK.code.at(Place::item(id, field), "The group can only grow.", &detail);
    found.push(match group.rule(id) {
        Some(_) => {
            finding(Field::DisableScaleIn).fix("Let it scale in", set(id, Value::DisableScaleIn(false)))
        }
        None => finding(Field::Partner).fix("Add its scale-in partner", [Edit::Add(New::Partner { of: id })]),
    });
}
