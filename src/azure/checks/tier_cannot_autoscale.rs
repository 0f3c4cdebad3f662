use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "tier-cannot-autoscale",
        severity: Severity::Error,
        explanation: "The resource, as its files declare it or as it was picked, is in a tier that has no autoscale, or that cannot grow as far as a \
            condition asks. Service Bus and SignalR need Premium. An App Service plan needs Standard or above, and \
            takes at most 10 instances in Standard, 20 in Premium, 30 from Premium v2 on, and 100 in Isolated. A \
            setting that is off asks nothing of the tier.",
    },
    yields_to: &[],
    run,
};

enum Allows {
    /// With the least tier that does.
    NoAutoscale(&'static str),
    AtMost(i64),
}

/// The name of its size, as the files declare it or as it was picked.
fn sku_name<'a>(setting: &'a Setting, context: &Context) -> &'a str {
    match context.sku {
        _ if setting.target.declared && !setting.target.sku.is_empty() => &setting.target.sku,
        Some(picked) => picked.name,
        None => "",
    }
}

fn allowance(setting: &Setting, context: &Context) -> Option<Allows> {
    let (target, sku) = (&setting.target, sku_name(setting, context).to_lowercase());
    let is_among = |tiers: &[&str]| tiers.iter().any(|tier| sku.starts_with(tier));
    match target.resource_type().to_lowercase().as_str() {
        "microsoft.web/serverfarms" => crate::azure::sizes::find(Kind::AppServicePlan, &sku).map(|plan| {
            if plan.may_autoscale { Allows::AtMost(plan.most) } else { Allows::NoAutoscale("Standard") }
        }),
        "microsoft.servicebus/namespaces" | "microsoft.signalrservice/signalr" => {
            is_among(&["free", "basic", "standard"]).then_some(Allows::NoAutoscale("Premium"))
        }
        "microsoft.apimanagement/service" => {
            is_among(&["consumption", "developer"]).then_some(Allows::NoAutoscale("Basic"))
        }
        _ => None,
    }
}

/// Whether the tier could do what the setting asks, if that were on.
pub(super) fn is_enough(setting: &Setting, context: &Context) -> bool {
    match allowance(setting, context) {
        Some(Allows::NoAutoscale(_)) => false,
        Some(Allows::AtMost(most)) => setting.profiles.iter().all(|profile| profile.maximum <= most),
        None => true,
    }
}

fn run(setting: &Setting, context: &Context, found: &mut Findings) {
    let (target, sku) = (&setting.target, words::quoted(sku_name(setting, context)));
    match allowance(setting, context).filter(|_| setting.is_on()) {
        Some(Allows::NoAutoscale(least)) => {
            let headline = format!(
                "The {} is of the size {sku}, which has no autoscale.",
                target.kind.words().trim_end_matches(" Premium")
            );
            let finding =
                CHECK.code.at(Place::top(Field::Target), headline, format!("It needs {least} or above."));
            // Only a namespace is written by the exports, so only its tier can be changed here.
            let premium = Edit::Set(TOP, Value::Sku("Premium".to_owned()));
            found.push(finding.fix_if(target.kind == Kind::ServiceBus, "Deploy it as Premium", [premium]));
        }
        Some(Allows::AtMost(most)) => {
            for profile in setting.conditions().into_iter().filter(|profile| profile.maximum > most) {
                let headline = format!(
                    "{} goes up to {}, and a plan of {sku} takes at most {most} instances.",
                    profile.title(),
                    profile.maximum
                );
                let finding = CHECK.code.at(profile.place(Field::Maximum), headline, "");
                let fits = profile.minimum.max(profile.default) <= most;
                found.push(finding.fix_if(
                    fits,
                    format!("Lower it to {most}"),
                    [profile.setting(Value::Maximum(most))],
                ));
            }
        }
        None => {}
    }
}
