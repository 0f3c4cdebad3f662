use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "redeploy-resets-capacity",
        severity: Severity::Note,
        explanation: "A template that declares the scaled resource also declares its size, and each deployment sets \
            that size again. Deploy the setting alone once the resource exists. The Terraform export ignores changes to it.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    let (target, is_namespace) = (&setting.target, setting.target.kind == Kind::ServiceBus);
    let highest = setting.profiles.iter().map(|profile| profile.maximum).max().unwrap_or(0);
    let by_default = setting.default_condition().map(|profile| profile.default).filter(|_| is_namespace);
    let Some(size) = target
        .capacity
        .or(by_default)
        .filter(|size| target.declared && !target.keeps_size && setting.is_on() && *size < highest)
    else {
        return;
    };
    let headline = match target.capacity {
        Some(_) => format!("Deploying again can drop the size from {highest} to {size}."),
        None => format!("Deploying the namespace again can drop its size from {highest}."),
    };
    let finding = CHECK.code.at(
        Place::top(Field::Declared),
        headline,
        "The template declares the resource as well as its setting.",
    );
    found.push(finding.fix_if(
        is_namespace,
        "Export the setting alone",
        [Edit::Set(TOP, Value::Declared(false))],
    ));
}
