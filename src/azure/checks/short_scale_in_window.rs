use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "short-scale-in-window",
        severity: Severity::Warning,
        explanation: "Microsoft advises a short window for scaling out and a longer one for scaling in, so that a brief \
            lull does not halve the namespace.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in on_ladder(setting) {
        let longest_in = profile.rules_going(Direction::In).max_by_key(|rule| rule.window);
        let shortest_out = profile.rules_going(Direction::Out).map(|rule| rule.window).min();
        let Some((into, out)) = longest_in.zip(shortest_out).filter(|(into, out)| into.window <= *out) else {
            continue;
        };
        let longer = out.saturating_mul(3).clamp(1800, 12 * 3600);
        let headline =
            format!("Scale-in looks back {}, no longer than scale-out.", words::duration(into.window));
        let finding = CHECK.code.at(
            profile.rule_place(into, Field::Window),
            headline,
            "A brief lull is enough to halve the units.",
        );
        let label = format!("Look back {}", words::duration(longer));
        found.push(finding.fix_if(
            longer > out && into.is_plain(),
            label,
            [profile.setting_rule(into, Value::Window(longer))],
        ));
    }
}
