use super::*;
use crate::azure::catalogue;
use crate::finding::Fix;
use crate::sim::comparison::Operator;

pub const CHECK: Check = Check {
    code: &Code {
        name: "wrong-direction",
        severity: Severity::Warning,
        explanation: "A rule adds capacity when the resource is idle, or removes it when it is busy. That is usually a \
            copied rule whose direction was left as it was. On a metric such as available memory, low means busy.",
    },
    yields_to: &["dead-rule"],
    run,
};

const LOW_MEANS_BUSY: [&str; 6] = ["available", "free", "idle", "remaining", "headroom", "unused"];

/// Whether a high value means busy. `None` if the metric does not say.
fn high_is_busy(setting: &Setting, rule: &Rule) -> Option<bool> {
    let name = rule.metric.to_lowercase();
    if LOW_MEANS_BUSY.iter().any(|word| name.contains(word)) {
        return Some(false);
    }
    // Backing off on errors or throttling can be meant.
    let is_trouble = ["error", "throttl", "abandon"].iter().any(|word| name.contains(word));
    let is_known = match catalogue::find(setting.kind_watched_by(rule), &rule.metric) {
        Some(metric) => metric.nature != Nature::Level && !is_trouble,
        None => rule.watches_queue_resource() || name.contains("cpu") || name.contains("processor time"),
    };
    is_known.then_some(true)
}

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for (profile, rule) in rules(setting).filter(|(_, rule)| rule.direction != Direction::None) {
        let side = rule.operator.side();
        let Some(high_is_busy) = high_is_busy(setting, rule).filter(|_| side != Direction::None) else {
            continue;
        };
        let is_busy = (side == Direction::Out) == high_is_busy;
        let expected = if is_busy { Direction::Out } else { Direction::In };
        // Scale-in needs all of its rules, so a second one on the metric may close a band from the other side.
        let closes_a_band = rule.direction == Direction::In
            && profile
                .rules_going(Direction::In)
                .any(|other| other.measures_like(rule) && other.operator.side() != side);
        if rule.direction == expected || closes_a_band {
            continue;
        }
        let (verb, state) = if is_busy { ("removes", "busy") } else { ("adds", "idle") };
        let headline =
            format!("The rule on {} {verb} capacity when the resource is {state}.", setting.trigger(rule));
        let finding = CHECK.code.at(
            profile.rule_place(rule, Field::Direction),
            headline,
            format!("Its direction is {}.", rule.direction.wire()),
        );
        let turn = Fix {
            label: format!("Make it {} ({})", expected.words(), expected.wire()),
            edits: vec![profile.setting_rule(rule, Value::Direction(expected))],
        };
        let operator = if side == Direction::Out { Operator::Below } else { Operator::Above };
        let compare = Fix {
            label: format!("Use “{}”", operator.words()),
            edits: vec![profile.setting_rule(rule, Value::Operator(operator))],
        };
        // A threshold on the rule's own side of its partner shows that the comparison is the slip, and not the direction.
        let lies_beyond = |partner: &Rule| {
            if side == Direction::Out {
                partner.threshold > rule.threshold
            } else {
                partner.threshold < rule.threshold
            }
        };
        let has_partner = profile.rules_going(expected).any(|partner| {
            partner.measures_like(rule) && partner.operator.side() == side && lies_beyond(partner)
        });
        found.push(Finding { fixes: if has_partner { vec![compare, turn] } else { vec![turn] }, ..finding });
    }
}
