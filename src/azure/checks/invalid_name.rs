use super::*;
use crate::azure::symbolic::is_symbolic;

pub const CHECK: Check<Setting> = Check { code: &codes::INVALID_NAME, yields_to: &[], run };

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    let mut report =
        |place, headline: String, detail: &str| found.push(CHECK.code.at(place, headline, detail));
    if setting.name.trim().is_empty() {
        report(Place::top("name"), "The setting has no name.".to_owned(), "");
    }
    let name = setting.target.name();
    let fits = (6..=50).contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && !name.ends_with('-')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if setting.target.kind == Kind::ServiceBus && !fits && !is_symbolic(name) {
        let detail = "It takes 6 to 50 letters, digits and hyphens, and starts with a letter.";
        report(Place::top("target"), format!("{} cannot name a namespace.", words::quoted(name)), detail);
    } else if !is_symbolic(&setting.target.id)
        && !setting.target.id.to_lowercase().starts_with("/subscriptions/")
    {
        report(
            Place::top("target"),
            format!("{} is not a resource id.", words::quoted(&setting.target.id)),
            "An id starts with /subscriptions/.",
        );
    }
    for address in setting.emails.iter().filter(|address| !is_symbolic(address)) {
        let parts = address.split_once('@').filter(|_| !address.contains([' ', ',', ';']));
        if !parts.is_some_and(|(user, host)| !user.is_empty() && host.contains('.')) {
            report(Place::top("emails"), format!("{} is not an e-mail address.", words::quoted(address)), "");
        }
    }
    for webhook in setting.webhooks.iter().filter(|webhook| !is_symbolic(&webhook.uri)) {
        if webhook.uri.split_once("://").is_none_or(|(_, rest)| rest.is_empty()) {
            report(
                Place::top("webhooks"),
                "A webhook has no complete address.".to_owned(),
                "It should start with https://.",
            );
        }
    }
    for (profile, rule) in rules(setting) {
        if rule.metric.trim().is_empty() {
            report(profile.rule_place(rule, "metric"), "A rule names no metric.".to_owned(), "");
        }
        if rule.dimensions.iter().any(|it| it.name.trim().is_empty() || it.values.is_empty()) {
            report(
                profile.rule_place(rule, "dimensions"),
                "A dimension needs a name and a value.".to_owned(),
                "",
            );
        }
    }
    let names: Vec<String> = setting.profiles.iter().map(|profile| setting.written_name(profile)).collect();
    for (index, profile) in setting.profiles.iter().enumerate().filter(|(_, profile)| !profile.is_helper()) {
        if profile.name.trim().is_empty() || names[..index].contains(&names[index]) {
            let free = words::unused_name(&format!("Condition {}", index + 1), " ", |name| {
                names.iter().any(|other| other == name)
            });
            let finding = match profile.name.trim() {
                "" => CHECK.code.at(profile.place("name"), "A condition has no name.", ""),
                _ => CHECK
                    .code
                    .at(
                        profile.place("name"),
                        format!("Two conditions are named {}.", profile.title()),
                        "The portal pairs an end with its condition by name.",
                    )
                    .graded(Severity::Warning),
            };
            found.push(
                finding.fix(format!("Name it {free}"), edit(profile, move |it| it.name.clone_from(&free))),
            );
        }
    }
}
