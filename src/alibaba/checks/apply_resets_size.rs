use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "apply-resets-size",
        severity: Severity::Warning,
        explanation: "Terraform reads a group's desired size and bounds back, and every apply sets them to the file's \
            again, whatever it was run for. What scaling or a scheduled task has changed is undone, in the middle of a \
            campaign too. The fix goes into the patch, as ignore_changes.",
    },
    yields_to: &[],
    run,
};

fn run(group: &Group, _: &Context, found: &mut Findings) {
    let endangered = group.endangered_sizes();
    let Some(first) = endangered.first() else { return };
    let field = match *first {
        "min_size" => Field::Minimum,
        "max_size" => Field::Maximum,
        _ => Field::Desired,
    };
    let headline = format!("Any apply puts {} back to the file's value.", words::all(&endangered));
    let finding = CHECK.code.at(
        Place::top(field),
        headline,
        "That undoes what scaling and scheduled tasks have done since.",
    );
    // A group that gains a desired size later would have it sent as 0.
    let is_left = |size: &&String| *size != "desired_capacity" && !endangered.contains(&size.as_str());
    let left = group.put_back_by_apply.iter().filter(is_left).cloned().collect();
    found.push(finding.fix("Add ignore_changes", [Edit::Set(TOP, Value::PutBackByApply(left))]));
}
