//! An autoscale setting, held as Azure holds it. Durations are in seconds.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::{Kind, Target, catalogue};
use crate::choice::{Choice, choice};
use crate::finding::{Id, Place, next_id};
use crate::load::{SeriesKey, Watched};
use crate::sim::comparison::Operator;
use crate::sim::{Aggregation, Direction, Statistic};
use crate::time::Weekly;
use crate::unresolved::Unresolved;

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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Webhook {
    pub uri: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<(String, String)>,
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
            name: format!("{resource_name}-autoscale"),
            enabled: Some(true),
            target: Target::new(kind, resource_name),
            profiles: vec![Profile::new(1, "Default", [1, 1, 1])],
            ..Self::default()
        }
    }

    pub fn is_on(&self) -> bool {
        self.enabled == Some(true) && self.manual.is_none()
    }

    pub fn profile(&self, id: Id) -> Option<&Profile> {
        self.profiles.iter().find(|profile| profile.id == id)
    }

    /// What a rule watches, with the catalogue's words for it.
    pub fn watched_by(&self, rule: &Rule) -> Watched {
        let kind = if rule.resource.is_empty() { self.target.kind } else { Kind::of_id(&rule.resource) };
        let mut watched = Watched::new(rule.key(), catalogue::find(kind, &rule.metric));
        let samples = |seconds: i64| (seconds / 60).max(1) as f64;
        let summed = match (rule.statistic == Statistic::Sum, rule.aggregation == Aggregation::Total) {
            (true, true) => samples(rule.window),
            (true, false) => samples(rule.grain),
            (false, true) => samples(rule.window) / samples(rule.grain),
            (false, false) => 1.0,
        };
        watched.threshold = rule.threshold / summed;
        watched.divided = rule.divided;
        watched.statistic = match rule.statistic {
            Statistic::Max => "max",
            Statistic::Min => "min",
            _ if watched.nature == crate::load::Nature::Total => "total",
            _ => watched.statistic,
        };
        watched
    }

    /// Service Bus always shows CPU and memory, since either can run out whatever the rules watch.
    pub fn watched(&self) -> Vec<Watched> {
        let by_rules =
            self.profiles.iter().flat_map(|profile| &profile.rules).map(|rule| self.watched_by(rule));
        let mut all = Watched::merged(by_rules);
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
                .map_or("CpuPercentage", |it| it.name)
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
                (false, _) => 600,
            },
        }
    }

    /// Forgets notes on profiles and rules that are gone.
    pub fn drop_stale_notes(&mut self) {
        let profiles = &self.profiles;
        self.unresolved.retain(|Unresolved { place, .. }| {
            let holds =
                |it: &Profile| it.id == place.item && (place.part == 0 || it.rule(place.part).is_some());
            (place.item == 0 && (place.field != "profiles" || profiles.is_empty()))
                || profiles.iter().any(holds)
        });
    }
}

impl Profile {
    pub fn new(id: Id, name: &str, [minimum, maximum, default]: [i64; 3]) -> Self {
        Self { id, name: name.to_owned(), minimum, maximum, default, ..Self::default() }
    }

    pub fn place(&self, field: &str) -> Place {
        Place::item(self.id, field)
    }

    pub fn rule_place(&self, rule: &Rule, field: &str) -> Place {
        Place::new(self.id, rule.id, field)
    }

    pub fn rule(&self, id: Id) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    pub fn rules_going(&self, direction: Direction) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.direction == direction)
    }

    pub fn add_rule(&mut self, rule: Rule) {
        self.rules.push(Rule { id: next_id(self.rules.iter().map(|rule| rule.id)), ..rule });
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
        self.recurrence().map(|it| it.zone.as_str()).or(self.dates().map(|it| it.zone.as_str()))
    }

    pub fn set_zone(&mut self, name: &str) {
        if let Schedule::Weekly(Recurrence { zone, .. }) | Schedule::Dates(Dates { zone, .. }) =
            &mut self.schedule
        {
            name.clone_into(zone);
        }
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
        let filter = |it: &Dimension| format!("{} {} {}", it.name, it.operator.words(), it.values.join(", "));
        SeriesKey {
            metric: self.metric.clone(),
            resource: self.resource.clone(),
            dimensions: self.dimensions.iter().map(filter).collect::<Vec<_>>().join("; "),
        }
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

    /// Whether it compares a value of the metric itself, and not a sum or a count of values.
    pub fn is_plain(&self) -> bool {
        !matches!(self.aggregation, Aggregation::Total | Aggregation::Count)
            && !matches!(self.statistic, Statistic::Sum | Statistic::Count)
    }
}
