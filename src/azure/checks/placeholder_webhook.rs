use super::{Check, Findings};
use crate::azure::{Edit, Field, Setting, Value, Webhook};
use crate::finding::{Code, Context, Place, Severity, TOP};

pub const CHECK: Check = Check {
    code: &Code {
        name: "placeholder-webhook",
        severity: Severity::Warning,
        explanation: "A new webhook starts with an address at example.com. Deployed like that, it tells nobody of a scale action.",
    },
    yields_to: &[],
    run,
};

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    let (left, real): (Vec<Webhook>, Vec<Webhook>) =
        setting.webhooks.iter().cloned().partition(|webhook| webhook.uri == Webhook::PLACEHOLDER);
    if !left.is_empty() {
        let finding = CHECK.code.at(
            Place::top(Field::Webhooks),
            "A webhook still has its placeholder address.",
            "Type the real one.",
        );
        found.push(finding.fix("Remove the webhook", [Edit::Set(TOP, Value::Webhooks(real))]));
    }
}
