use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "target-assumed",
        severity: Severity::Note,
        explanation: "The file does not say what it scales, so the kind of resource was inferred from its metrics and \
            sizes. That decides the sizes allowed and the billing. Until you name the resource, exports \
            take it as an input.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    if setting.target.assumed {
        let detail = format!(
            "Assumed: {}, named {}.",
            setting.target.kind.words(),
            words::quoted(&crate::azure::symbolic::readable(setting.target.name()))
        );
        let place = Place::top(Field::Target);
        let finding = if setting.target.is_missing() {
            unresolved::MISSING_FIELD.at(
                place,
                "“targetResourceUri” is missing, and Azure refuses a setting without it.",
                detail,
            )
        } else {
            CHECK.code.at(place, "The file does not say what it scales.", detail)
        };
        let has_a_name = !crate::azure::Target::is_stand_in(&setting.target.id);
        found.push(finding.fix_if(has_a_name, "That is right", [Edit::Set(TOP, Value::Assumed(false))]));
    }
}
