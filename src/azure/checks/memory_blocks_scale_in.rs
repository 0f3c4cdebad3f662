use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "memory-blocks-scale-in",
        severity: Severity::Note,
        explanation: "Service Bus trims its message cache only near 80% memory, so an idle namespace can sit well above \
            a scale-in threshold. Give memory the idle level of your namespace in the load, and see whether it comes down.",
    },
    yields_to: &["narrow-threshold-gap", "rules-overlap"],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    let mut reported = Vec::new();
    for profile in on_ladder(setting).filter(|profile| profile.rules_going(Direction::In).next().is_some()) {
        for Pair { out, into, place } in
            pairs(profile).into_iter().filter(|pair| is_memory(setting, pair.out))
        {
            let limit = into.map_or(out.threshold / 2.0, |into| into.threshold.min(out.threshold / 2.0));
            if into.is_none() || !reported.contains(&limit) {
                reported.push(limit);
                let headline =
                    format!("No scale-in happens while memory is above {}%.", words::number(limit));
                found.push(CHECK.code.at(
                    place,
                    headline,
                    "The message cache can hold it there even when CPU is idle.",
                ));
            }
        }
    }
}
