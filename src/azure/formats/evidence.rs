//! Signs of Azure's scaling in code that is not read, or that is not modelled.

use crate::choice::choice;

choice! {
    /// Ways to scale that have no autoscale setting.
    Unmodelled {
        ContainerApps = "container-apps" => "Container Apps' scale rules are",
        Keda = "keda" => "KEDA's scalers are",
        AutomaticScaling = "automatic-scaling" => "App Service's automatic scaling is",
    }
}

impl Unmodelled {
    /// Each that a file declares, with the offset of its sign. The text is in lower case.
    pub fn all_in(text: &str) -> Vec<(Self, usize)> {
        let first = |signs: &[&str]| signs.iter().filter_map(|sign| text.find(sign)).min();
        let app = first(&["\"azurerm_container_app\"", "microsoft.app/containerapps"]);
        let app = app.filter(|_| first(&["replicas", "scale"]).is_some());
        let keda = first(&["scaledobject", "scaledjob"]).filter(|_| text.contains("keda.sh"));
        let is_on = |at: &usize| {
            let line = text[*at..].lines().next().unwrap_or_default();
            !line.split([',', '}']).next().unwrap_or_default().contains("false")
        };
        let switches = ["elasticscaleenabled", "premium_plan_auto_scale_enabled"];
        let automatic =
            switches.iter().flat_map(|sign| text.match_indices(sign)).map(|(at, _)| at).find(is_on);
        let found = [(Self::ContainerApps, app), (Self::Keda, keda), (Self::AutomaticScaling, automatic)];
        found.into_iter().filter_map(|(kind, at)| Some((kind, at?))).collect()
    }
}

/// Whether an argument takes the id of something that a setting can scale.
pub fn is_scalable_id(name: &str, value: &str) -> bool {
    const NAMES: [&str; 5] =
        ["planid", "planresourceid", "serverfarmid", "serverfarmresourceid", "namespaceid"];
    const TYPES: [&str; 3] = ["/serverfarms/", "/virtualmachinescalesets/", "servicebus/namespaces/"];
    let (name, value) = (name.to_lowercase().replace('_', ""), value.to_lowercase());
    let is_itself = |kind: &&str| value.split_once(kind).is_some_and(|(_, rest)| !rest.contains('/'));
    // Many services have namespaces, so that name counts only beside Service Bus's.
    let is_named =
        |ending: &&str| name.ends_with(ending) && (*ending != "namespaceid" || name.contains("bus"));
    TYPES.iter().any(is_itself) || NAMES.iter().any(is_named)
}

/// Whether the text of a resource holds a template or a script that makes a setting.
pub fn embeds_a_setting(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    (text.contains(super::SETTING_TYPE) && text.contains("profiles")) || text.contains("az monitor autoscale")
}
