//! An autoscale setting, held as Azure holds it. Durations are in seconds.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::copies::Editing;
use super::{Field, Kind, Target, catalogue};
use crate::choice::{Choice, choice};
use crate::finding::unresolved::Unresolved;
use crate::finding::{Id, Ids, Place};
use crate::sim::comparison::Operator;
use crate::sim::{Aggregation, Direction, Statistic};
use crate::time::{Weekly, Zone};
use crate::workload::{SeriesKey, Watched};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    /// Empty for the resource group's location.
    pub location: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<(String, String)>,
    /// `None` when the file leaves it out, which Azure reads as off.
    pub enabled: Option<bool>,
    /// A fixed size set by hand. The conditions are kept, and autoscale is off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub manual: Option<i64>,
    pub target: Target,
    /// The id of the running setting, if this was read from a reply.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub live_id: String,
    pub profiles: Vec<Profile>,
    #[serde(default)]
    pub emails: Vec<String>,
    #[serde(default)]
    pub email_administrator: bool,
    #[serde(default)]
    pub email_co_administrators: bool,
    #[serde(default)]
    pub webhooks: Vec<Webhook>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub predictive: Option<Predictive>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unresolved: Vec<Unresolved>,
    #[serde(default, skip_serializing_if = "Editing::is_unused")]
    pub editing: Editing,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub id: Id,
    /// A companion goes by the name of the default that it copies.
    pub name: String,
    pub minimum: i64,
    pub maximum: i64,
    pub default: i64,
    pub rules: Vec<Rule>,
    pub schedule: Schedule,
    pub role: Role,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Schedule {
    #[default]
    None,
    Weekly(Recurrence),
    Dates(Dates),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recurrence {
    pub zone: String,
    /// Azure stores only the start. The length is what the user asked for, and other profiles bring it about.
    pub window: Weekly,
    /// The `hours` and `minutes` of a file that lists several, which Azure refuses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listed: Option<(Vec<i64>, Vec<i64>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dates {
    pub zone: String,
    /// On the zone's clock.
    pub start: NaiveDateTime,
    pub end: NaiveDateTime,
    /// An offset that the file wrote after the start. The digits are still read on the zone's clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_offset: Option<i64>,
}

/// Why a profile exists. Azure sees only the name that results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    #[default]
    Condition,
    /// A copy of the default that starts when condition `ends` is over. `ends` is 0 if it pairs with none.
    /// `stray_name` is the name that the file gives that condition, if no profile has it.
    Companion { ends: Id, stray_name: Option<String> },
    /// A copy of condition `of` that starts when the overlapping condition `after` is over.
    Resumption { of: Id, after: Id },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// Unique within its profile, and shared by the profile's copies.
    pub id: Id,
    pub metric: String,
    pub namespace: String,
    /// Empty for the target itself.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub resource: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub resource_location: String,
    pub grain: i64,
    pub statistic: Statistic,
    pub window: i64,
    pub aggregation: Aggregation,
    pub operator: Operator,
    pub threshold: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dimensions: Vec<Dimension>,
    pub divided: bool,
    pub direction: Direction,
    pub action: Action,
    pub value: i64,
    pub cooldown: i64,
}

choice! {
    Action {
        ChangeCount = "ChangeCount" => "by a count",
        Percent = "PercentChangeCount" => "by a percentage",
        ExactCount = "ExactCount" => "to a count",
        NextSize = "ServiceAllowedNextValue" => "one size",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    pub name: String,
    pub operator: Match,
    pub values: Vec<String>,
}

choice! { Match { Equals = "Equals" => "is any of", NotEquals = "NotEquals" => "is none of" } }

impl Match {
    /// As it stands in the key of a stored series.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equals => "=",
            Self::NotEquals => "!=",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Webhook {
    pub uri: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<(String, String)>,
}

impl Webhook {
    /// The address of one that has just been added.
    pub const PLACEHOLDER: &str = "https://example.com/hook";

    /// The only part of its address that holds no secret. `None` if that is no address to call.
    pub fn host(&self) -> Option<String> {
        // A URL may hold other letters, which the client encodes.
        let uri: http::Uri = self.uri.replace(|c: char| !c.is_ascii(), "x").parse().ok()?;
        let is_web = ["http", "https"].contains(&uri.scheme_str()?.to_lowercase().as_str());
        uri.host().filter(|host| is_web && !host.is_empty()).map(str::to_owned)
    }
}

/// Kept and exported, but not simulated: the forecasting model is not published.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Predictive {
    pub mode: PredictiveMode,
    pub look_ahead: Option<i64>,
}

choice! {
    PredictiveMode {
        Disabled = "Disabled" => "off",
        ForecastOnly = "ForecastOnly" => "forecast only",
        Enabled = "Enabled" => "on",
    }
}

impl Setting {
    /// A setting with a default condition that holds the smallest size.
    pub fn new(kind: Kind, resource_name: &str) -> Self {
        Self {
            name: Self::usual_name(resource_name),
            enabled: Some(true),
            target: Target::new(kind, resource_name),
            profiles: vec![Profile::new(1, "Default", [1, 1, 1])],
            ..Self::default()
        }
    }

    pub fn usual_name(resource_name: &str) -> String {
        format!("{resource_name}-autoscale")
    }

    pub fn is_on(&self) -> bool {
        self.enabled == Some(true) && self.manual.is_none()
    }

    pub fn profile(&self, id: Id) -> Option<&Profile> {
        self.profiles.iter().find(|profile| profile.id == id)
    }

    pub(super) fn profile_mut(&mut self, id: Id) -> Option<&mut Profile> {
        self.profiles.iter_mut().find(|profile| profile.id == id)
    }

    /// The lowest minimum and the highest maximum.
    pub fn extent(&self) -> (i64, i64) {
        let lowest = self.profiles.iter().map(|profile| profile.minimum).min();
        let highest = self.profiles.iter().map(|profile| profile.maximum).max();
        (lowest.unwrap_or(1), highest.unwrap_or(1))
    }

    /// The kind of the resource whose metric a rule watches.
    pub fn kind_watched_by(&self, rule: &Rule) -> Kind {
        if rule.resource.is_empty() { self.target.kind } else { Kind::of_id(&rule.resource) }
    }

    /// What a rule watches, with the catalogue's words for it.
    pub fn watched_by(&self, rule: &Rule) -> Watched {
        let mut watched = Watched::new(rule.key(), catalogue::find(self.kind_watched_by(rule), &rule.metric));
        watched.filter = rule.filter(|operator| format!(" {} ", operator.words()));
        let samples = |seconds: i64| (seconds / 60).max(1) as f64;
        let summed = match (rule.statistic == Statistic::Sum, rule.aggregation == Aggregation::Total) {
            (true, true) => samples(rule.window),
            (true, false) => samples(rule.grain),
            (false, true) => samples(rule.window) / samples(rule.grain),
            (false, false) => 1.0,
        };
        watched.threshold = rule.threshold / summed;
        watched.divided = rule.divided;
        // A run adds up and counts the instances' samples itself, so for those it needs the usual statistic.
        if matches!(rule.statistic, Statistic::Max | Statistic::Min) {
            watched.statistic = rule.statistic;
        }
        watched
    }

    /// Service Bus always shows CPU and memory, since either can run out whatever the rules watch.
    /// Rules that are set aside keep their series, so that the load is the same when they come back.
    pub fn watched(&self) -> Vec<Watched> {
        let set_aside = self.editing.set_aside.iter().map(|kept| &kept.profile);
        let rules = self.profiles.iter().chain(set_aside).flat_map(|profile| &profile.rules);
        let mut all = Watched::merged(rules.map(|rule| self.watched_by(rule)));
        for metric in catalogue::always_shown(self.target.kind, all.is_empty()) {
            if !all.iter().any(|other| other.label == metric.label) {
                all.push(Watched::new(SeriesKey::of(metric.name), Some(metric)));
            }
        }
        all
    }

    /// A rule that follows the vendor's advice for this target, on its usual metric.
    pub fn new_rule(&self, direction: Direction) -> Rule {
        let ladder = self.target.kind == Kind::ServiceBus;
        let out = direction == Direction::Out;
        Rule {
            id: 0,
            metric: catalogue::metrics(self.target.kind)
                .first()
                .map_or("CpuPercentage", |metric| metric.name)
                .to_owned(),
            namespace: self.target.resource_type().to_lowercase(),
            resource: String::new(),
            resource_location: String::new(),
            grain: 60,
            statistic: Statistic::Average,
            window: if out { 300 } else { 1800 },
            aggregation: Aggregation::Average,
            operator: if out { Operator::Above } else { Operator::Below },
            threshold: if out { 70.0 } else { 25.0 },
            dimensions: Vec::new(),
            divided: false,
            direction,
            action: if ladder { Action::NextSize } else { Action::ChangeCount },
            value: 1,
            cooldown: match (ladder, out) {
                (true, true) => 900,
                (true, false) => 2700,
                // A plan's metrics come later, so its window takes longer to show a resize.
                (false, true) if self.target.kind == Kind::AppServicePlan => 900,
                (false, _) => 600,
            },
        }
    }
}

impl Schedule {
    /// `zone` becomes a Windows id if one keeps the same clock.
    pub fn weekly(window: Weekly, zone: &str) -> Self {
        let zone = Zone::windows_id(zone).unwrap_or(zone).to_owned();
        Self::Weekly(Recurrence { zone, window, listed: None })
    }
}

impl Profile {
    pub fn new(id: Id, name: &str, [minimum, maximum, default]: [i64; 3]) -> Self {
        Self { id, name: name.to_owned(), minimum, maximum, default, ..Self::default() }
    }

    /// Its own, and then those of its rules.
    pub fn ids(&self) -> impl Iterator<Item = Ids> {
        [0].into_iter().chain(self.rules.iter().map(|rule| rule.id)).map(|part| (self.id, part))
    }

    pub fn place(&self, field: Field) -> Place {
        Place::item(self.id, field)
    }

    pub fn rule_place(&self, rule: &Rule, field: Field) -> Place {
        Place::new((self.id, rule.id), field)
    }

    pub fn rule(&self, id: Id) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    pub fn rules_going(&self, direction: Direction) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.direction == direction)
    }

    /// For a profile that is being built. An edit takes its id from the setting.
    pub fn add_rule(&mut self, rule: Rule) {
        let last = self.rules.iter().map(|rule| rule.id).max().unwrap_or(0);
        self.rules.push(Rule { id: last + 1, ..rule });
    }

    pub fn recurrence(&self) -> Option<&Recurrence> {
        if let Schedule::Weekly(recurrence) = &self.schedule { Some(recurrence) } else { None }
    }

    pub fn recurrence_mut(&mut self) -> Option<&mut Recurrence> {
        if let Schedule::Weekly(recurrence) = &mut self.schedule { Some(recurrence) } else { None }
    }

    pub fn dates(&self) -> Option<&Dates> {
        if let Schedule::Dates(dates) = &self.schedule { Some(dates) } else { None }
    }

    pub fn zone_name(&self) -> Option<&str> {
        self.recurrence()
            .map(|recurrence| recurrence.zone.as_str())
            .or(self.dates().map(|dates| dates.zone.as_str()))
    }

    pub fn is_fixed(&self) -> bool {
        self.minimum == self.maximum
    }

    pub fn scales_like(&self, other: &Self) -> bool {
        (self.minimum, self.maximum, self.default) == (other.minimum, other.maximum, other.default)
            && self.rules == other.rules
    }

    pub fn scale_like(&mut self, other: &Self) {
        (self.minimum, self.maximum, self.default) = (other.minimum, other.maximum, other.default);
        self.rules.clone_from(&other.rules);
    }

    /// "2" or "1–8".
    pub fn range(&self) -> String {
        if self.is_fixed() {
            self.minimum.to_string()
        } else {
            format!("{}–{}", self.minimum, self.maximum)
        }
    }
}

impl Rule {
    pub fn key(&self) -> SeriesKey {
        let dimensions = self.filter(|operator| operator.symbol().to_owned());
        SeriesKey { metric: self.metric.clone(), resource: self.resource.clone(), dimensions }
    }

    fn filter(&self, spell: impl Fn(Match) -> String) -> String {
        let one = |dimension: &Dimension| {
            format!("{}{}{}", dimension.name, spell(dimension.operator), dimension.values.join(", "))
        };
        self.dimensions.iter().map(one).collect::<Vec<_>>().join("; ")
    }

    /// Whether the two compare the same quantity, so that their thresholds are on one scale.
    pub fn measures_like(&self, other: &Self) -> bool {
        let scale = |rule: &Self| {
            let adds_up = matches!(rule.aggregation, Aggregation::Total | Aggregation::Count);
            let per_grain = matches!(rule.statistic, Statistic::Sum | Statistic::Count);
            (
                rule.divided,
                adds_up.then_some((rule.aggregation, rule.window)),
                per_grain.then_some((rule.statistic, rule.grain)),
            )
        };
        self.key().same(&other.key()) && scale(self) == scale(other)
    }

    /// Whether it watches the message count of a Storage or Service Bus queue, named as a resource of its own.
    pub fn watches_queue_resource(&self) -> bool {
        super::target::type_in(&self.resource).to_lowercase().ends_with("/queues")
            && self.metric.to_lowercase().ends_with("messagecount")
    }

    /// Whether it compares a value of the metric itself, and not a sum or a count of values.
    pub fn is_plain(&self) -> bool {
        !matches!(self.aggregation, Aggregation::Total | Aggregation::Count)
            && !matches!(self.statistic, Statistic::Sum | Statistic::Count)
    }
}
