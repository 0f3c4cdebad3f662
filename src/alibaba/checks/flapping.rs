use super::*;

pub const CHECK: Check = Check { code: &codes::FLAPPING, yields_to: &["rules-overlap", "dead-rule"], run };

fn run(group: &Group, _: &Context, found: &mut Findings) {
    let lowest = group.minimum.clamp(1, crate::limits::SIZE);
    for (out, high, into, low) in opposed(group) {
        let metric = out.watched(high);
        if !metric.nature.is_shared() || !high.comparison.is_upward() || low.comparison.is_upward() {
            continue;
        }
        // What the rules do just inside the threshold, where the value left behind is highest.
        let after = |rule: &Rule, size| match &rule.kind {
            RuleKind::Simple(it) => it.adjustment.apply(it.value, it.least, size, true),
            RuleKind::Steps(it) => it.probe(low, low.threshold - 0.001, size, false),
            _ => size,
        };
        let limits: Vec<(i64, i64, f64)> = (lowest + 1..=group.maximum.min(lowest + 1000))
            .filter_map(|from| {
                Some((from, group.rules_of(into).map(|rule| after(rule, from)).max()?.max(lowest)))
            })
            .map(|(from, to)| (from, to, numbers::tidy(high.threshold * to as f64 / from as f64)))
            .filter(|(from, to, safe)| to < from && *safe < low.threshold)
            .collect();
        let Some(safe) = limits.iter().map(|(.., safe)| *safe).reduce(f64::min).map(numbers::round_below)
        else {
            continue;
        };
        let listed = limits
            .iter()
            .take(4)
            .map(|(from, to, safe)| format!("{from} to {to} below {}", metric.amount(*safe)));
        let headline = format!("Scaling in on {} can set off {} again.", into.trigger(), quoted(&out.name));
        let finding = CHECK.code.at(
            into.condition_place(0, Field::Threshold),
            headline,
            format!("It is safe from {}.", listed.collect::<Vec<_>>().join("; ")),
        );
        found.push(finding.fix_if(
            safe > 0.0,
            format!("Scale in at {}", metric.amount(safe)),
            [Edit::Set((into.id, 1), Value::Threshold(safe))],
        ));
    }
}
