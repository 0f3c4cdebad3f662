use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "insecure-webhook",
        severity: Severity::Warning,
        explanation: "A webhook's address often holds its token, and plain HTTP shows that to everyone on the way.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    let is_plain = |uri: &str| uri.to_ascii_lowercase().starts_with("http://");
    if setting.webhooks.iter().any(|webhook| is_plain(&webhook.uri)) {
        let finding = CHECK.code.at(
            Place::top(Field::Webhooks),
            "A webhook is called over plain HTTP.",
            "Any token in its address travels unencrypted.",
        );
        let mut webhooks = setting.webhooks.clone();
        for webhook in webhooks.iter_mut().filter(|webhook| is_plain(&webhook.uri)) {
            webhook.uri.replace_range(..4, "https");
        }
        found.push(finding.fix("Use HTTPS", [Edit::Set(TOP, Value::Webhooks(webhooks))]));
    }
}
