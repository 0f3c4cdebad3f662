use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "schedule-cuts-capacity",
        severity: Severity::Warning,
        explanation: "A condition's maximum applies the minute it starts, whatever the load. A condition meant to \
            raise the size to 2 also cuts 8 down to 2. It is a note when the new condition can still scale on load.",
    },
    yields_to: &["schedule-sliver"],
    run,
};

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    let mut reported = Vec::new();
    for handover in handovers(setting, context) {
        let (from, to) = (setting.shown_as(handover.from), setting.shown_as(handover.to));
        // Going from one held size to another is the very point of such a schedule.
        if from.is_fixed() || from.maximum <= to.maximum || handover.minutes <= 5 || reported.contains(&to.id)
        {
            continue;
        }
        reported.push(to.id);
        let size = words::count(from.maximum, setting.target.kind.unit());
        let headline = format!("{} cuts up to {size} to {} at {}.", to.title(), to.maximum, handover.clock());
        let least = if from.minimum > to.maximum {
            format!(" {} keeps at least {} until then.", from.title(), from.minimum)
        } else {
            String::new()
        };
        let widen = [Edit::TakeRules { heir: to.id, donor: from.id }];
        let finding = CHECK.code.at(
            to.place(Field::Maximum),
            headline,
            format!("That happens whatever the load.{least}"),
        );
        found.push(match to.is_fixed() {
            true => finding.fix(format!("Make {} a minimum", to.minimum), widen),
            false => {
                finding.graded(Severity::Note).fix(format!("Raise its maximum to {}", from.maximum), widen)
            }
        });
    }
}
