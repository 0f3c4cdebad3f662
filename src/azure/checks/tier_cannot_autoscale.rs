use super::*;

pub const CHECK: Check = Check {
    code: &Code {
        name: "tier-cannot-autoscale",
        severity: Severity::Error,
        explanation: "The file declares the resource in a tier that has no autoscale, or that cannot grow as far as a \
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

/// `sku` is a SKU's name or its tier, in lower case.
fn of_plan(sku: &str) -> Option<Allows> {
    let family = sku.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_size_of =
        |letter: char| sku.starts_with(letter) && sku[1..].starts_with(|c: char| c.is_ascii_digit());
    Some(match family {
        "f" | "free" | "d" | "shared" | "b" | "basic" | "y" | "dynamic" | "fc" | "flexconsumption" => {
            Allows::NoAutoscale("Standard")
        }
        "s" | "standard" => Allows::AtMost(10),
        "p" | "premium" => Allows::AtMost(20),
        _ if is_size_of('p') || sku.starts_with("premium") => Allows::AtMost(30),
        _ if is_size_of('i') || sku.starts_with("isolated") => Allows::AtMost(100),
        _ => return None,
    })
}

fn allowance(target: &crate::azure::Target) -> Option<Allows> {
    let sku = target.sku.to_lowercase();
    let is_among = |tiers: &[&str]| tiers.iter().any(|tier| sku.starts_with(tier));
    match target.resource_type().to_lowercase().as_str() {
        "microsoft.web/serverfarms" => of_plan(&sku),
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
pub(super) fn is_enough(setting: &Setting) -> bool {
    match allowance(&setting.target).filter(|_| setting.target.declared) {
        Some(Allows::NoAutoscale(_)) => false,
        Some(Allows::AtMost(most)) => setting.profiles.iter().all(|profile| profile.maximum <= most),
        None => true,
    }
}

fn run(setting: &Setting, _: &Context, found: &mut Findings) {
    let (target, sku) = (&setting.target, words::quoted(&setting.target.sku));
    match allowance(target).filter(|_| target.declared && setting.is_on()) {
        Some(Allows::NoAutoscale(least)) => {
            let headline = format!(
                "The {} is declared as {sku}, which has no autoscale.",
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
