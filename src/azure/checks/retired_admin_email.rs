use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "retired-admin-email",
        severity: Severity::Error,
        explanation: "E-mail to the subscription's administrators was retired on 31 August 2024, and both flags \
            must be false. Name the addresses instead.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    if setting.email_administrator || setting.email_co_administrators {
        let finding = CHECK.code.at(
            Place::top(Field::Administrators),
            "E-mail to the subscription's administrators is retired.",
            "Both flags must be false.",
        );
        found.push(finding.fix("Turn them off", [Edit::Set(TOP, Value::Administrators(false))]));
    }
}
