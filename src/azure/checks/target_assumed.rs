use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "target-assumed",
        severity: Severity::Note,
        explanation: "The file does not say what it scales, so the kind of resource was inferred from its metrics and \
            sizes. That decides the sizes allowed and the billing. Name the real resource before you export.",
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
        let finding =
            CHECK.code.at(Place::top(Field::Target), "The file does not say what it scales.", detail);
        found.push(finding.fix("That is right", [Edit::Set(TOP, Value::Assumed(false))]));
    }
}
