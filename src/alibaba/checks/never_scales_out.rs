use super::*;

pub const CHECK: Check = Check { code: &codes::NEVER_SCALES_OUT, yields_to: &["missing-part"], run };

fn run(group: &Group, _: &Context, found: &mut Findings) {
    let grows = group.all_alarms(0.0).iter().any(|alarm| group.direction_of(alarm) == Direction::Out)
        || group.rules.iter().any(|rule| matches!(rule.kind, RuleKind::Kept(_)))
        || scheduled_move(group, Direction::Out);
    if !grows && group.minimum < group.maximum {
        let detail = format!("Load never takes it from {} towards {}.", group.minimum, group.maximum);
        let finding = CHECK.code.at(Place::top(Field::Maximum), "Nothing scales the group out.", detail);
        found.push(finding.fix("Track CPU at 60%", [Edit::Add(New::Tracking)]));
    }
}
