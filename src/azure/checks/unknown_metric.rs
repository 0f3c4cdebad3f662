use super::*;
use crate::azure::{catalogue, target};

pub const CHECK: Check = Check { code: &codes::UNKNOWN_METRIC, yields_to: &[], run };

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    for (profile, rule) in rules(setting) {
        found.extend(
            on_queue(profile, rule)
                .or_else(|| on_another_type(setting, profile, rule))
                .or_else(|| of_rule(setting, profile, rule)),
        );
    }
}

/// The queues that a rule can name as a resource, each with the metrics that autoscale reads from it.
const QUEUES: [(&str, &[&str]); 2] = [
    ("Microsoft.ServiceBus/namespaces/queues", &["ActiveMessageCount", "MessageCount"]),
    ("Microsoft.Storage/storageAccounts/services/queues", &["ApproximateMessageCount"]),
];

fn on_queue(profile: &Profile, rule: &Rule) -> Option<Finding<Edit>> {
    let resource_type = target::type_in(&rule.resource);
    let (_, known) = QUEUES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&resource_type))?;
    if rule.metric.trim().is_empty() || known.iter().any(|name| name.eq_ignore_ascii_case(&rule.metric)) {
        return None;
    }
    let headline =
        format!("{} is not among the known metrics of a {resource_type}.", words::quoted(&rule.metric));
    let finding = CHECK.code.at(
        profile.rule_place(rule, Field::Metric),
        headline,
        format!("It has {}.", words::all(known.iter())),
    );
    let is_certain = catalogue::owner(&rule.metric).is_some()
        || QUEUES.iter().any(|(_, names)| names.contains(&rule.metric.as_str()));
    let finding = if is_certain { finding } else { finding.graded(Severity::Warning) };
    let values = [Value::Metric(known[0].to_owned()), Value::Namespace(String::new())];
    // A metric of the scaled resource was meant for that resource, which the next check offers.
    catalogue::owner(&rule.metric).is_none_or(|owner| owner == Kind::ServiceBus).then(|| {
        finding.fix(format!("Use {}", known[0]), values.map(|value| profile.setting_rule(rule, value)))
    })
}

/// Types of resource that rules often watch by mistake, each with the names that it shares with a catalogue.
const LOOKALIKES: [(&str, &[&str]); 7] = [
    ("Microsoft.ServiceBus/namespaces/queues", &[]),
    ("Microsoft.ServiceBus/namespaces/topics", &[]),
    ("Microsoft.Web/sites", &["BytesReceived", "BytesSent"]),
    ("Microsoft.Web/sites/slots", &["BytesReceived", "BytesSent"]),
    ("Microsoft.Storage/storageAccounts", &[]),
    ("Microsoft.Storage/storageAccounts/services/queues", &[]),
    ("Microsoft.Network/loadBalancers", &[]),
];

/// A metric of a plan, a scale set or a namespace that is asked of a resource that is none of those.
fn on_another_type(setting: &Setting, profile: &Profile, rule: &Rule) -> Option<Finding<Edit>> {
    let resource_type =
        target::type_in(if rule.resource.is_empty() { &setting.target.id } else { &rule.resource });
    let (_, shared) = LOOKALIKES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&resource_type))?;
    let owner = catalogue::owner(&rule.metric)
        .filter(|_| !shared.iter().any(|name| name.eq_ignore_ascii_case(&rule.metric)))?;
    let headline = format!(
        "{} is a metric of the {}, and the rule asks a {resource_type} for it.",
        words::quoted(&rule.metric),
        owner.words()
    );
    let finding = CHECK.code.at(profile.rule_place(rule, Field::Metric), headline, "");
    let values = [Value::Resource(String::new()), Value::Namespace(owner.resource_type().to_lowercase())];
    let label = format!("Watch the {}", owner.words());
    Some(finding.fix_if(
        owner == setting.target.kind,
        label,
        values.map(|value| profile.setting_rule(rule, value)),
    ))
}

fn of_rule(setting: &Setting, profile: &Profile, rule: &Rule) -> Option<Finding<Edit>> {
    let id = if rule.resource.is_empty() { &setting.target.id } else { &rule.resource };
    let (kind, resource_type) = (setting.kind_watched_by(rule), target::type_in(id));
    let named_kind = Kind::of_type(&rule.namespace);
    let is_other_kinds = named_kind != Kind::Other && named_kind != kind && !resource_type.is_empty();
    // Guest counters and custom metrics live in namespaces of their own, which no catalogue lists.
    let in_own_namespace =
        (rule.namespace.is_empty() || named_kind == kind) && !rule.metric.starts_with(['\\', '/']);
    let is_unlisted =
        kind != Kind::Other && in_own_namespace && catalogue::find(kind, &rule.metric).is_none();
    if rule.metric.trim().is_empty() || !(is_other_kinds || is_unlisted) {
        return None;
    }
    let known = catalogue::metrics(kind);
    let counterpart = catalogue::anywhere(&rule.metric)
        .and_then(|metric| known.iter().find(|other| other.label == metric.label));
    let counterpart = counterpart.map(|metric| metric.name);
    let suggestion =
        counterpart.or_else(|| names::nearest(&rule.metric, known.iter().map(|metric| metric.name)));
    let is_certain = kind == Kind::ServiceBus || counterpart.is_some() || is_other_kinds;
    let (name, owner) = (words::quoted(&rule.metric), kind.words());
    let headline = if is_other_kinds {
        format!(
            "The rule looks for {name} among the metrics of a {}, and watches a {owner}.",
            named_kind.words()
        )
    } else if is_certain {
        format!("The {owner} has no metric {name}.")
    } else {
        format!("{name} is not among the known metrics of the {owner}.")
    };
    let detail = suggestion.filter(|name| *name != rule.metric).map(|name| format!("Did you mean “{name}”?"));
    let mut finding =
        CHECK.code.at(profile.rule_place(rule, Field::Metric), headline, detail.unwrap_or_default());
    if let Some(name) = suggestion {
        let namespace = is_other_kinds.then(|| Value::Namespace(resource_type.to_lowercase()));
        let values = [Value::Metric(name.to_owned())].into_iter().chain(namespace);
        finding = finding.fix(format!("Use {name}"), values.map(|value| profile.setting_rule(rule, value)));
    } else if is_other_kinds {
        finding = finding.fix("Remove the rule", [Edit::Remove((profile.id, rule.id))]);
    }
    Some(if is_certain { finding } else { finding.graded(Severity::Warning) })
}
