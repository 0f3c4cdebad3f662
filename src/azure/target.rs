//! The resource that a setting scales.

use serde::{Deserialize, Serialize};

use super::symbolic::{GROUP, SUBSCRIPTION};
use crate::choice::choice;
use crate::sim::{Billing, Sizes};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub kind: Kind,
    /// The resource id. Parts that only a deployment knows are [symbolic](super::symbolic).
    pub id: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub location: String,
    /// Of a Service Bus namespace.
    pub partitions: i64,
    /// Whether the template deploys the target as well as the setting.
    pub declared: bool,
    /// Whether a deployment leaves its size alone once it exists.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_size: bool,
    /// The size that the template gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capacity: Option<i64>,
    /// A queue to create with a namespace, or empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub queue: String,
    /// Whether the kind was inferred, because the file does not say.
    #[serde(default)]
    pub assumed: bool,
    /// Whether the file is a whole setting that lacks its target, and not just a list of profiles.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub omitted: bool,
    /// The name of the SKU that the template gives it, such as `S1`, or else its tier.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub sku: String,
    /// The operating system that the files give it, which decides its price.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub system: Option<crate::sku::System>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rival: Option<Rival>,
}

/// Another setting of the same file that scales the same resource.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rival {
    pub name: String,
    /// The id that both had. The conflict ends when the target is changed.
    pub target: String,
    /// Whether one deployment creates both.
    pub is_deployed: bool,
}

/// The name of a target that nothing in the file hints at.
pub const STAND_IN: &str = "my-resource";

choice! {
    Kind {
        ServiceBus = "service-bus" => "Service Bus Premium",
        ScaleSet = "scale-set" => "virtual machine scale set",
        AppServicePlan = "app-service-plan" => "App Service plan",
        Other = "other" => "resource",
    }
}

impl Kind {
    pub fn resource_type(self) -> &'static str {
        match self {
            Self::ServiceBus => "Microsoft.ServiceBus/namespaces",
            Self::ScaleSet => "Microsoft.Compute/virtualMachineScaleSets",
            Self::AppServicePlan => "Microsoft.Web/serverfarms",
            Self::Other => "Microsoft.ApiManagement/service",
        }
    }

    pub fn of_type(resource_type: &str) -> Self {
        let known = [Self::ServiceBus, Self::ScaleSet, Self::AppServicePlan];
        known
            .into_iter()
            .find(|kind| kind.resource_type().eq_ignore_ascii_case(resource_type))
            .unwrap_or(Self::Other)
    }

    pub fn of_id(id: &str) -> Self {
        Self::of_type(&type_in(id))
    }

    pub fn unit(self) -> &'static str {
        if self == Self::ServiceBus { "unit" } else { "instance" }
    }
}

/// `Microsoft.Web/serverfarms` from a resource id, or nothing if the id does not show it.
pub fn type_in(id: &str) -> String {
    let segments = segments(id);
    let after = segments.iter().rposition(|segment| segment.eq_ignore_ascii_case("providers"));
    let path = after.map_or(&[][..], |providers| &segments[providers + 1..]);
    path.iter().take(1).chain(path.iter().skip(1).step_by(2)).copied().collect::<Vec<_>>().join("/")
}

/// Split at the slashes outside symbolic parts.
pub fn segments(id: &str) -> Vec<&str> {
    let mut inside = false;
    let splits = move |c: char| {
        inside = (inside || c == '⟦') && c != '⟧';
        c == '/' && !inside
    };
    id.split(splits).filter(|segment| !segment.is_empty()).collect()
}

/// What a person pasted or typed to say which resource they mean.
#[derive(Debug, PartialEq)]
pub enum Named<'a> {
    Id(String),
    Namespace(&'a str),
    Plain(&'a str),
}

/// Understands a resource id, also inside the portal's address, a namespace's address or connection string, or a name.
pub fn named_by(text: &str) -> Option<Named<'_>> {
    let (text, lower) = (text.trim(), text.trim().to_ascii_lowercase());
    if let Some(start) = lower.find("subscriptions/") {
        let segments = segments(text[start..].split(['?', '#']).next()?);
        let is_whole = segments.len() >= 8 && segments[4].eq_ignore_ascii_case("providers");
        // What follows a known resource is a queue of it, or a page of the portal.
        let is_known = Kind::of_id(&segments.get(..8)?.join("/")) != Kind::Other;
        let length = if is_known { 8 } else { segments.len() / 2 * 2 };
        return is_whole.then(|| Named::Id(format!("/{}", segments[..length].join("/"))));
    }
    if let Some(end) = lower.find(".servicebus.") {
        return text[..end].rsplit('/').next().filter(|name| !name.is_empty()).map(Named::Namespace);
    }
    let is_plain = segments(text) == [text] && (!text.contains(':') || super::symbolic::is_symbolic(text));
    is_plain.then_some(Named::Plain(text))
}

impl Target {
    pub fn new(kind: Kind, name: &str) -> Self {
        let id = format!(
            "/subscriptions/{SUBSCRIPTION}/resourceGroups/{GROUP}/providers/{}/{name}",
            kind.resource_type()
        );
        Self { kind, id, partitions: 1, ..Self::default() }
    }

    /// Whether its id is a guess, and not just its kind.
    pub fn is_guessed(&self) -> bool {
        self.is_missing() || (self.assumed && !type_in(&self.id).is_empty())
    }

    pub fn is_missing(&self) -> bool {
        self.assumed && self.omitted
    }

    pub fn is_stand_in(id: &str) -> bool {
        id == Self::new(Kind::of_id(id), STAND_IN).id
    }

    /// What two targets share if they are one resource.
    pub fn identity(&self) -> Option<String> {
        (!self.is_guessed()).then(|| segments(&self.id).join("/").to_lowercase())
    }

    pub fn resource_type(&self) -> String {
        if self.kind == Kind::Other { type_in(&self.id) } else { self.kind.resource_type().to_owned() }
    }

    pub fn name(&self) -> &str {
        segments(&self.id).last().copied().unwrap_or_default()
    }

    /// The segment of the id after `label`, such as `resourceGroups`.
    pub fn segment(&self, label: &str) -> Option<&str> {
        segments(&self.id).windows(2).find(|pair| pair[0].eq_ignore_ascii_case(label)).map(|pair| pair[1])
    }

    /// Sets the segment after `label`, or the name if there is no label.
    pub fn set_segment(&mut self, label: Option<&str>, value: &str) {
        if self.segment("resourceGroups").is_none() {
            self.id = Self::new(self.kind, self.name()).id;
        }
        let mut segments = segments(&self.id);
        let after = |label: &str| {
            segments.iter().position(|segment| segment.eq_ignore_ascii_case(label)).map(|at| at + 1)
        };
        let index = label.map_or(Some(segments.len() - 1), after);
        if let Some(segment) = index.and_then(|index| segments.get_mut(index)) {
            *segment = value;
        }
        self.id = format!("/{}", segments.join("/"));
    }

    /// Every queue of a partitioned namespace must be partitioned too.
    pub fn is_partitioned(&self) -> bool {
        self.partitions > 1
    }

    pub fn sizes(&self) -> Sizes {
        match self.kind {
            Kind::ServiceBus => Sizes::Ladder { first: self.partitions.clamp(1, 4) },
            _ => Sizes::Whole,
        }
    }

    pub fn billing(&self) -> Billing {
        if self.kind == Kind::ServiceBus { Billing::HourlyPeak } else { Billing::PerMinute }
    }
}

/// Edits. Each also settles a target that had only been assumed.
impl Target {
    pub fn rename(&mut self, name: &str) {
        self.set_segment(None, name);
        self.assumed = false;
    }

    pub fn set_id(&mut self, id: &str) {
        if id.trim() != self.id {
            (self.sku, self.system) = (String::new(), None);
        }
        (self.id, self.assumed) = (id.trim().to_owned(), false);
        if !type_in(id).is_empty() {
            self.kind = Kind::of_id(id);
        }
    }

    pub fn set_kind(&mut self, kind: Kind) {
        // Its kind does not say which resource it is.
        let stays_a_guess = self.is_guessed() && (kind != self.kind || Self::is_stand_in(&self.id));
        if kind != self.kind {
            (self.sku, self.system) = (String::new(), None);
        }
        let scope = self.id.to_ascii_lowercase().rfind("/providers/").map(|at| &self.id[..at]);
        if let Some(scope) = scope.filter(|_| kind != self.kind) {
            self.id = format!("{scope}/providers/{}/{}", kind.resource_type(), self.name());
        }
        (self.kind, self.assumed) = (kind, stays_a_guess);
    }
}
