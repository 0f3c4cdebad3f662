use email_address::EmailAddress;

use super::*;
use crate::azure::symbolic::is_symbolic;
use crate::words::quoted;

pub const CHECK: Check = Check { code: &codes::INVALID_NAME, yields_to: &[], run };

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    let mut report = |field: Field, headline: String, detail: &str| {
        found.push(CHECK.code.at(Place::top(field), headline, detail));
    };
    of_setting(setting, &mut report);
    of_target(setting, &mut report);
    of_notifications(setting, &mut report);
    for (profile, rule) in rules(setting) {
        let at = |field, headline: &str| CHECK.code.at(profile.rule_place(rule, field), headline, "");
        if rule.metric.trim().is_empty() {
            found.push(at(Field::Metric, "A rule names no metric."));
        }
        if rule
            .dimensions
            .iter()
            .any(|dimension| dimension.name.trim().is_empty() || dimension.values.is_empty())
        {
            found.push(at(Field::Dimensions, "A dimension needs a name and a value."));
        }
        if !rule.resource.is_empty() && !is_id(&rule.resource) {
            found.push(at(Field::Resource, &format!("{} is not a resource id.", quoted(&rule.resource))));
        }
    }
    of_scope(setting, found);
    of_conditions(setting, found);
}

fn is_id(text: &str) -> bool {
    is_symbolic(text) || text.to_lowercase().starts_with("/subscriptions/")
}

/// Whether it has only letters, digits and the characters of `others`.
fn is_made_of(text: &str, others: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
}

fn is_guid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.chars().all(|c| c.is_ascii_hexdigit() || c == '-')
}

fn of_setting(setting: &Setting, report: &mut impl FnMut(Field, String, &str)) {
    if setting.name.trim().is_empty() {
        report(Field::Name, "The setting has no name.".to_owned(), "");
    }
    if setting.tags.iter().any(|(key, _)| key.trim().is_empty()) {
        report(Field::Tags, "A tag has no name.".to_owned(), "");
    }
    if let Some(key) = repeated_key(&setting.tags) {
        report(Field::Tags, format!("Two tags are named {}.", quoted(key)), "Only the last is deployed.");
    }
}

fn repeated_key(pairs: &[(String, String)]) -> Option<&str> {
    let keys = || pairs.iter().map(|(key, _)| key.as_str());
    keys().find(|key| !key.is_empty() && keys().filter(|other| other == key).count() > 1)
}

fn of_target(setting: &Setting, report: &mut impl FnMut(Field, String, &str)) {
    let (target, name) = (&setting.target, setting.target.name());
    let names_a_namespace = (6..=50).contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && !name.ends_with('-')
        && is_made_of(name, "-");
    if target.kind == Kind::ServiceBus && !names_a_namespace && !is_symbolic(name) {
        let detail = "It takes 6 to 50 letters, digits and hyphens, and starts with a letter.";
        report(Field::Target, format!("{} cannot name a namespace.", quoted(name)), detail);
    } else if !is_id(&target.id) {
        report(
            Field::Target,
            format!("{} is not a resource id.", quoted(&target.id)),
            "An id starts with /subscriptions/.",
        );
    } else if !is_symbolic(name) && name.contains(char::is_whitespace) {
        report(Field::Target, format!("{} cannot name a resource.", quoted(name)), "A name has no spaces.");
    }
    let queue = &target.queue;
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    let names_a_queue = queue.len() <= 260
        && queue.starts_with(is_plain)
        && queue.ends_with(is_plain)
        && is_made_of(queue, "._-/~");
    if target.kind == Kind::ServiceBus && !queue.is_empty() && !is_symbolic(queue) && !names_a_queue {
        let detail = "It takes up to 260 letters, digits, “.”, “-”, “_” and “/”, and starts and ends with a letter or digit.";
        report(Field::Queue, format!("{} cannot name a queue.", quoted(queue)), detail);
    }
}

/// Azure refuses these at once, and published samples blank them on purpose, so they do not fail `check`.
fn of_scope(setting: &Setting, found: &mut Findings) {
    let literal = |label| setting.target.segment(label).filter(|text| !is_symbolic(text));
    let mut report = |field, text: &str, fault: &str, detail: &str| {
        let is_placeholder = text.len() <= 3 || text.starts_with(['<', '{', '[']);
        let severity = if is_placeholder { Severity::Note } else { Severity::Warning };
        let headline = format!("{} {fault}.", quoted(text));
        found.push(CHECK.code.at(Place::top(field), headline, detail).graded(severity));
    };
    if let Some(subscription) = literal("subscriptions").filter(|text| !is_guid(text)) {
        let detail =
            "An id looks like 00000000-0000-0000-0000-000000000000. A subscription's name will not do.";
        report(Field::Subscription, subscription, "is not a subscription id", detail);
    }
    let names_a_group = |text: &&str| {
        text.chars().count() <= 90
            && !text.ends_with('.')
            && text.chars().all(|c| c.is_alphanumeric() || "_-.()".contains(c))
    };
    if let Some(group) = literal("resourceGroups").filter(|text| !names_a_group(text)) {
        let detail = "It takes up to 90 letters, digits, “_”, “-”, “.” and round brackets.";
        report(Field::ResourceGroup, group, "cannot name a resource group", detail);
    }
}

fn of_notifications(setting: &Setting, report: &mut impl FnMut(Field, String, &str)) {
    let plain_address = email_address::Options::default().with_required_tld().without_display_text();
    for address in setting.emails.iter().filter(|address| !is_symbolic(address)) {
        if EmailAddress::parse_with_options(address, plain_address).is_err() {
            report(Field::Emails, format!("{} is not an e-mail address.", quoted(address)), "");
        }
    }
    // An address may hold a token, so findings do not quote it.
    for (number, webhook) in (1..).zip(&setting.webhooks) {
        if !is_symbolic(&webhook.uri) && webhook.host().is_none() {
            let detail = "It starts with https:// and a host, and has no spaces.";
            report(Field::Webhooks, format!("Webhook {number} has no valid address."), detail);
        }
        if webhook.properties.iter().any(|(key, _)| key.trim().is_empty()) {
            report(Field::Webhooks, format!("A property of webhook {number} has no name."), "");
        }
        if let Some(key) = repeated_key(&webhook.properties) {
            report(
                Field::Webhooks,
                format!("Webhook {number} has two properties named {}.", quoted(key)),
                "Only the last is deployed.",
            );
        }
    }
}

fn of_conditions(setting: &Setting, found: &mut Findings) {
    let written: Vec<String> = setting.profiles.iter().map(|profile| setting.written_name(profile)).collect();
    for (index, profile) in setting.profiles.iter().enumerate().filter(|(_, profile)| !profile.is_helper()) {
        let place = profile.place(Field::Name);
        let finding = if profile.name.trim().is_empty() {
            CHECK.code.at(place, "A condition has no name.", "")
        } else if written[..index].contains(&written[index]) {
            let headline = format!("Two conditions are named {}.", profile.title());
            CHECK
                .code
                .at(place, headline, "The portal pairs an end with its condition by name.")
                .graded(Severity::Warning)
        } else {
            continue;
        };
        let free = names::unused(&format!("Condition {}", index + 1), " ", |name| {
            written.iter().any(|other| other == name)
        });
        found.push(finding.fix(format!("Name it {free}"), [profile.setting(Value::Name(free))]));
    }
}
