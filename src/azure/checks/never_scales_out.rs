use super::*;

pub const CHECK: Check = Check {
    code: &codes::NEVER_SCALES_OUT,
    yields_to: &["dead-rule", "wrong-direction", "default-unreachable", "expired-schedule"],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in ranged(setting).filter(|profile| profile.rules_going(Direction::Out).next().is_none()) {
        let headline = format!("{} has no rule that scales out.", profile.title());
        let detail = format!("Load alone never takes it towards its maximum of {}.", profile.maximum);
        let rule = setting.new_rule(Direction::Out);
        let possible = setting.target.kind != Kind::Other && profile.rules.len() < MOST_RULES;
        let finding = CHECK.code.at(profile.place(Field::Rules), headline, detail);
        found.push(finding.fix_if(possible, "Add a scale-out rule", [adding(profile, rule)]));
    }
}
