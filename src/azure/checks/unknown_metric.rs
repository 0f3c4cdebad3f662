use super::*;
use crate::azure::catalogue;

pub const CHECK: Check<Setting> = Check { code: &codes::UNKNOWN_METRIC, yields_to: &[], run };

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for (profile, rule) in rules(setting) {
        let kind = if rule.resource.is_empty() { setting.target.kind } else { Kind::of_id(&rule.resource) };
        // Guest counters and custom metrics live in namespaces of their own, which no catalogue lists.
        let own_namespace = rule.namespace.is_empty() || Kind::of_type(&rule.namespace) == kind;
        let listable = kind != Kind::Other && own_namespace && !rule.metric.starts_with(['\\', '/']);
        if !listable || rule.metric.trim().is_empty() || catalogue::find(kind, &rule.metric).is_some() {
            continue;
        }
        let known = catalogue::metrics(kind);
        let elsewhere = catalogue::owner(&rule.metric).and_then(|owner| catalogue::find(owner, &rule.metric));
        let counterpart =
            elsewhere.and_then(|metric| known.iter().find(|it| it.label == metric.label)).map(|it| it.name);
        let suggestion = counterpart.or_else(|| words::nearest(&rule.metric, known.iter().map(|it| it.name)));
        let certain = kind == Kind::ServiceBus || counterpart.is_some();
        let (name, owner) = (words::quoted(&rule.metric), kind.words());
        let headline = if certain {
            format!("The {owner} has no metric {name}.")
        } else {
            format!("{name} is not among the known metrics of the {owner}.")
        };
        let detail = suggestion.map_or_else(String::new, |name| format!("Did you mean “{name}”?"));
        let finding = CHECK.code.at(profile.rule_place(rule, "metric"), headline, detail);
        let name = suggestion.unwrap_or_default();
        let finding = finding.fix_if(
            suggestion.is_some(),
            format!("Use {name}"),
            edit_rule(profile, rule, move |it| it.metric = name.to_owned()),
        );
        found.push(if certain { finding } else { finding.graded(Severity::Warning) });
    }
}
