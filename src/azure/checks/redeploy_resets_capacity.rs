use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "redeploy-resets-capacity",
        severity: Severity::Note,
        explanation: "A template that declares the scaled resource also declares its size, and each deployment sets \
            that size again. Deploy the setting alone once the resource exists, as a new export does. In Terraform, \
            list the size in ignore_changes.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    let Some(size) = setting.size_put_back() else { return };
    let highest = setting.profiles.iter().map(|profile| profile.maximum).max().unwrap_or(0);
    found.push(CHECK.code.at(
        Place::top(Field::Declared),
        format!("Deploying again can drop the size from {highest} to {size}."),
        "The files declare the resource as well as its setting.",
    ));
}
