use super::*;
use crate::azure::Action;
use crate::sim::comparison::common_value;

pub const CHECK: Check = Check { code: &codes::DEAD_RULE, yields_to: &[], run };

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in setting.conditions().into_iter().filter(|it| it.is_fixed() && !it.rules.is_empty()) {
        let headline = format!("The rules of {} can change nothing.", profile.title());
        let finding = CHECK.code.at(
            profile.place(Field::Maximum),
            headline,
            format!("Its minimum and maximum are both {}.", profile.minimum),
        );
        found.push(finding.fix("Remove the rules", profile.ids().skip(1).map(Edit::Remove)));
    }
    for profile in ranged(setting) {
        found.extend(profile.rules.iter().filter_map(|rule| of_rule(setting, profile, rule)));
    }
}

fn of_rule(setting: &Setting, profile: &Profile, rule: &Rule) -> Option<Finding<Edit>> {
    let trigger = setting.trigger(rule);
    let at = |field, headline: String, detail: String| {
        CHECK.code.at(profile.rule_place(rule, field), headline, detail)
    };
    if rule.direction == Direction::None {
        let way = if rule.operator.side() == Direction::In { Direction::In } else { Direction::Out };
        let finding = at(
            Field::Direction,
            format!("The rule on {trigger} has no direction."),
            "Azure never acts on it.".to_owned(),
        );
        return Some(finding.fix(
            format!("Make it {} ({})", way.words(), way.wire()),
            [profile.setting_rule(rule, Value::Direction(way))],
        ));
    }
    let ceiling = if setting.watched_by(rule).unit == "%" && rule.is_plain() { 100.0 } else { f64::INFINITY };
    if common_value(&[(rule.operator, rule.threshold)], ceiling).is_none() {
        return Some(at(
            Field::Threshold,
            format!("The rule on {trigger} can never fire."),
            "The metric never has such a value.".to_owned(),
        ));
    }
    let wrong_way = if rule.direction == Direction::Out {
        rule.value <= profile.minimum
    } else {
        rule.value >= profile.maximum
    };
    if rule.action == Action::ExactCount && wrong_way {
        let detail = format!("It goes {}, and the size is always within {}.", rule.effect(), profile.range());
        return Some(at(Field::Value, format!("The rule on {trigger} can change nothing."), detail));
    }
    let same = |other: &&Rule| {
        other.id < rule.id
            && other.measures_like(rule)
            && (other.window, other.aggregation) == (rule.window, rule.aggregation)
    };
    let mut earlier =
        profile.rules_going(Direction::In).filter(same).filter(|_| rule.direction == Direction::In);
    let clash = earlier.find(|it| {
        common_value(&[(it.operator, it.threshold), (rule.operator, rule.threshold)], ceiling).is_none()
    })?;
    let detail = format!("It needs every rule, and {} rules out {trigger}.", setting.trigger(clash));
    Some(at(Field::Threshold, "Scale-in can never happen.".to_owned(), detail))
}
