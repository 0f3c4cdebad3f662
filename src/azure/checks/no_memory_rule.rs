use super::*;
use crate::azure::catalogue;

pub const CHECK: Check = Check {
    code: &Code {
        name: "no-memory-rule",
        severity: Severity::Warning,
        explanation: "A namespace can run out of memory while its CPU is low, and is then throttled. Microsoft \
            advises memory rules in both directions, scaling out at 60%.",
    },
    yields_to: &["never-scales-out"],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in on_ladder(setting)
        .filter(|profile| !profile.rules_going(Direction::Out).any(|rule| is_memory(setting, rule)))
    {
        let metric = catalogue::metrics(Kind::ServiceBus)[1].name.to_owned();
        let out = Rule { metric, threshold: 60.0, ..setting.new_rule(Direction::Out) };
        // Alone, a memory rule would scale in while CPU is busy.
        let wants_in = profile.rules_going(Direction::In).next().is_some()
            && !profile.rules.iter().any(|rule| is_memory(setting, rule));
        let added: Vec<Rule> =
            [out.clone()].into_iter().chain(wants_in.then(|| partner(setting, &out, 25.0))).collect();
        let finding = CHECK.code.at(
            profile.place(Field::Rules),
            format!("No rule in {} watches memory.", profile.title()),
            "It can run out while CPU is low.",
        );
        let room = profile.rules.len() + added.len() <= MOST_RULES;
        found.push(finding.fix_if(
            room,
            "Add memory rules",
            added.into_iter().map(|rule| adding(profile, rule)),
        ));
    }
}
