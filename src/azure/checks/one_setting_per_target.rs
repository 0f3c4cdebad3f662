use super::*;
use crate::azure::symbolic::{self, GROUP, SUBSCRIPTION};

pub const CHECK: Check = Check {
    code: &Code {
        name: "one-setting-per-target",
        severity: Severity::Error,
        explanation: "A resource can have one autoscale setting, and Azure answers a second with 409 Conflict. Put the \
            conditions of both into one. It is a warning when the two are not in one template, since they may never \
            be deployed together.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    if let Some(rival) = setting.target.rival.as_ref().filter(|rival| rival.target == setting.target.id) {
        let finding = conflict(setting, &words::quoted(&rival.name));
        found.push(if rival.is_deployed { finding } else { finding.graded(Severity::Warning) });
    }
}

fn conflict(setting: &Setting, rival: &str) -> Finding<Edit> {
    let target = words::quoted(&symbolic::readable(setting.target.name()));
    let headline = format!("The setting {rival} scales {target} too.");
    CHECK.code.at(Place::top(Field::Target), headline, "Azure takes one setting for each resource.")
}

/// For a setting that `other`, of the file named `file`, competes with.
pub fn across_files(setting: &Setting, other: &Setting, file: &str) -> Option<Finding<Edit>> {
    // Two files may give one parameter different values.
    let is_known = !symbolic::is_symbolic(&setting.target.id.replace(SUBSCRIPTION, "").replace(GROUP, ""));
    let is_rival = is_known
        && setting.target.identity()? == other.target.identity()?
        && !setting.name.eq_ignore_ascii_case(&other.name);
    let rival = || format!("{} in {file}", words::quoted(&symbolic::readable(&other.name)));
    is_rival.then(|| conflict(setting, &rival()).graded(Severity::Warning))
}
