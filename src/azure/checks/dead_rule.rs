use super::*;
use crate::azure::Action;
use crate::sim::comparison::{Operator, common_value};
use crate::sim::{Aggregation, Statistic};

pub const CHECK: Check = Check { code: &codes::DEAD_RULE, yields_to: &[], run };

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for profile in
        setting.conditions().into_iter().filter(|profile| profile.is_fixed() && !profile.rules.is_empty())
    {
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

fn samples_in_window(rule: &Rule) -> f64 {
    (rule.window as f64 / rule.grain.max(60) as f64).ceil().max(1.0)
}

/// The most that the value which the rule compares can be.
fn ceiling(setting: &Setting, profile: &Profile, rule: &Rule) -> f64 {
    let samples = samples_in_window(rule);
    let per_sample = match rule.statistic {
        _ if setting.watched_by(rule).unit != "%" => f64::INFINITY,
        Statistic::Average | Statistic::Min | Statistic::Max => 100.0,
        // An instance reports a percentage a few times a minute at most.
        Statistic::Count => 4.0 * (rule.grain as f64 / 60.0).max(1.0) * profile.maximum as f64,
        Statistic::Sum => f64::INFINITY,
    };
    match rule.aggregation {
        Aggregation::Count => samples,
        Aggregation::Total => per_sample * samples,
        _ => per_sample,
    }
}

/// The reason, and the label and value of a fix.
pub(super) fn why_never_true(
    setting: &Setting,
    profile: &Profile,
    rule: &Rule,
) -> Option<(String, Option<(String, Value)>)> {
    let (metric, ceiling) = (setting.watched_by(rule), ceiling(setting, profile, rule));
    let is_possible = common_value(&[(rule.operator, rule.threshold)], ceiling).is_some();
    let average = |value| Some(("Compare the average".to_owned(), value));
    let is_percent = metric.unit == "%" && rule.is_plain();
    if rule.aggregation == Aggregation::Count && is_possible && !rule.operator.holds(ceiling, rule.threshold)
    {
        let detail = format!(
            "Count compares the number of samples in the window, which is {ceiling} unless data is missing, and not their value."
        );
        Some((detail, average(Value::Aggregation(Aggregation::Average))))
    } else if !is_possible && rule.aggregation == Aggregation::Count {
        let detail = format!(
            "Count compares the number of samples in the window, which is at most {ceiling}, and not their value."
        );
        Some((detail, average(Value::Aggregation(Aggregation::Average))))
    } else if !is_possible && rule.statistic == Statistic::Count {
        let detail = "Count compares the number of measurements, and not their value.".to_owned();
        Some((detail, average(Value::Statistic(Statistic::Average))))
    } else if !is_possible {
        Some(("The metric never has such a value.".to_owned(), None))
    } else if is_percent
        && rule.operator == Operator::Equals
        && rule.threshold != 0.0
        && rule.threshold != 100.0
    {
        let operator = if rule.direction == Direction::In { Operator::AtMost } else { Operator::AtLeast };
        let fix = (format!("Use “{}”", operator.words()), Value::Operator(operator));
        Some(("A measured percentage is all but never exactly one value.".to_owned(), Some(fix)))
    } else if is_percent && !rule.divided && rule.operator.side() == Direction::In && rule.threshold < 1.0 {
        let percent = numbers::tidy(rule.threshold * 100.0);
        let fix = (percent > 0.0).then(|| (format!("Use {percent}%"), Value::Threshold(percent)));
        Some((
            "The metric runs from 0 to 100, and even an idle resource uses more than that.".to_owned(),
            fix,
        ))
    } else {
        None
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
    if let Some((detail, fix)) = why_never_true(setting, profile, rule) {
        let finding = at(Field::Threshold, format!("The rule on {trigger} can never fire."), detail);
        return Some(match fix {
            Some((label, value)) => finding.fix(label, [profile.setting_rule(rule, value)]),
            None => finding,
        });
    }
    let ceiling = ceiling(setting, profile, rule);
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
    let clash = earlier.find(|other| {
        common_value(&[(other.operator, other.threshold), (rule.operator, rule.threshold)], ceiling).is_none()
    })?;
    let detail = format!("It needs every rule, and {} rules out {trigger}.", setting.trigger(clash));
    Some(at(Field::Threshold, "Scale-in can never happen.".to_owned(), detail))
}
