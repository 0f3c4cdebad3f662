//! The setting as ARM JSON. Strings are left symbolic and unescaped, for each format to spell in its own way.

use serde_json::{Map, Value, json};

use crate::azure::conditions::resumption_name;
use crate::azure::{Field, Profile, Role, Rule, Schedule, Setting, symbolic};
use crate::choice::Choice;
use crate::finding::{Place, unresolved};
use crate::source::json::{number, without_nulls};
use crate::source::rewrite::ID_KEY;
use crate::time::{Zone, duration};

pub struct Writer<'a> {
    pub setting: &'a Setting,
    /// Writes the model as it is, with ids, for comparison. Otherwise writes what Azure wants.
    pub faithful: bool,
}

impl Writer<'_> {
    /// `name`, `location` and `tags`.
    pub fn envelope(&self) -> Value {
        let setting = self.setting;
        let location = text(&setting.location).or((!self.faithful).then_some(symbolic::LOCATION));
        let tags = (!setting.tags.is_empty()).then(|| object(&setting.tags));
        without_nulls(json!({ "name": setting.name, "location": location, "tags": tags }))
    }

    pub fn properties(&self) -> Value {
        let setting = self.setting;
        let enabled =
            if self.faithful && setting.manual.is_none() { setting.enabled } else { Some(setting.is_on()) };
        let predictive = setting.predictive.map(|predictive| {
            without_nulls(json!({ "scaleMode": predictive.mode.wire(), "scaleLookAheadTime": predictive.look_ahead.map(duration::iso) }))
        });
        without_nulls(json!({
            "name": setting.name,
            "enabled": self.unless_open(Place::top(Field::Enabled), enabled),
            "targetResourceUri": (!setting.target.is_missing()).then_some(&setting.target.id),
            "targetResourceLocation": text(&setting.target.location),
            "profiles": self.unless_open(Place::top(Field::Profiles), self.profiles()),
            "notifications": self.notifications(),
            "predictiveAutoscalePolicy": predictive,
        }))
    }

    pub fn profiles(&self) -> Value {
        self.setting.profiles.iter().map(|profile| self.profile(profile)).collect()
    }

    /// Null for a field that is unresolved, so that its stand-in is never written.
    fn unless_open(&self, place: Place, value: impl Into<Value>) -> Value {
        if unresolved::is_open(&self.setting.unresolved, &place) { Value::Null } else { value.into() }
    }

    fn profile(&self, profile: &Profile) -> Value {
        let field = |name, value: Value| self.unless_open(profile.place(name), value);
        let size = |name, size: i64| field(name, size.to_string().into());
        let zone = profile
            .zone_name()
            .map(|name| if self.faithful { name } else { Zone::windows_id(name).unwrap_or(name) });
        let mut written = json!({
            ID_KEY: self.faithful.then_some(profile.id),
            "name": self.setting.written_name(profile),
            "capacity": without_nulls(json!({
                "minimum": size(Field::Minimum, profile.minimum),
                "maximum": size(Field::Maximum, profile.maximum),
                "default": size(Field::Default, profile.default),
            })),
            "rules": field(Field::Rules, profile.rules.iter().map(|rule| self.rule(profile, rule)).collect()),
        });
        match &profile.schedule {
            Schedule::None => {}
            Schedule::Weekly(recurrence) => {
                let start = recurrence.window.start;
                let (hours, minutes) =
                    recurrence.listed.clone().unwrap_or((vec![start.hour()], vec![start.minute()]));
                let schedule = without_nulls(json!({
                    "timeZone": field(Field::Zone, zone.into()),
                    "days": field(Field::Days, recurrence.window.days.names().collect()),
                    "hours": field(Field::Start, hours.into()),
                    "minutes": field(Field::Start, minutes.into()),
                }));
                written["recurrence"] =
                    field(Field::Schedule, json!({ "frequency": "Week", "schedule": schedule }));
            }
            Schedule::Dates(dates) => {
                // The portal, the CLI and Terraform all put a Z after the zone's own digits.
                let time = |name, time: chrono::NaiveDateTime| {
                    field(name, time.format("%Y-%m-%dT%H:%M:%SZ").to_string().into())
                };
                let dates = json!({ "timeZone": field(Field::Zone, zone.into()), "start": time(Field::Start, dates.start), "end": time(Field::End, dates.end) });
                written["fixedDate"] = without_nulls(dates);
            }
        }
        without_nulls(written)
    }

    fn rule(&self, profile: &Profile, rule: &Rule) -> Value {
        let field = |name, value: Value| self.unless_open(profile.rule_place(rule, name), value);
        let dimensions = rule.dimensions.iter().map(
            |dimension| json!({ "DimensionName": dimension.name, "Operator": dimension.operator.wire(), "Values": dimension.values }),
        );
        let trigger = json!({
            "metricName": field(Field::Metric, rule.metric.as_str().into()),
            "metricNamespace": text(&rule.namespace),
            "metricResourceUri": field(Field::Resource, text(&rule.resource).unwrap_or(&self.setting.target.id).into()),
            "metricResourceLocation": text(&rule.resource_location),
            "timeGrain": field(Field::Grain, duration::iso(rule.grain).into()),
            "statistic": field(Field::Statistic, rule.statistic.wire().into()),
            "timeWindow": field(Field::Window, duration::iso(rule.window).into()),
            "timeAggregation": field(Field::Aggregation, rule.aggregation.wire().into()),
            "operator": field(Field::Operator, rule.operator.wire().into()),
            "threshold": field(Field::Threshold, number(rule.threshold)),
            "dimensions": (!rule.dimensions.is_empty()).then(|| dimensions.collect::<Value>()),
            "dividePerInstance": field(Field::Divided, rule.divided.into()),
        });
        let action = json!({
            "direction": field(Field::Direction, rule.direction.wire().into()),
            "type": field(Field::Action, rule.action.wire().into()),
            "value": field(Field::Value, rule.value.to_string().into()),
            "cooldown": field(Field::Cooldown, duration::iso(rule.cooldown).into()),
        });
        let id = self.faithful.then_some(rule.id);
        without_nulls(
            json!({ ID_KEY: id, "metricTrigger": without_nulls(trigger), "scaleAction": without_nulls(action) }),
        )
    }

    fn notifications(&self) -> Option<Value> {
        let Setting { emails, webhooks, email_administrator, email_co_administrators, .. } = self.setting;
        let webhooks: Vec<Value> = webhooks
            .iter()
            .map(|webhook| json!({ "serviceUri": webhook.uri, "properties": object(&webhook.properties) }))
            .collect();
        let any =
            !emails.is_empty() || !webhooks.is_empty() || *email_administrator || *email_co_administrators;
        any.then(|| {
            let email = json!({
                "sendToSubscriptionAdministrator": email_administrator,
                "sendToSubscriptionCoAdministrators": email_co_administrators,
                "customEmails": emails,
            });
            json!([{ "operation": "Scale", "email": email, "webhooks": webhooks }])
        })
    }
}

impl Setting {
    /// The name that Azure stores, from which the portal tells what a profile is for.
    pub fn written_name(&self, profile: &Profile) -> String {
        let name_of = |id| self.profile(id).map_or("", |other| &other.name);
        match &profile.role {
            Role::Condition => profile.name.clone(),
            Role::Companion { ends, stray_name } => {
                json!({ "name": profile.name, "for": stray_name.as_deref().unwrap_or(name_of(*ends)) })
                    .to_string()
            }
            Role::Resumption { of, after } => resumption_name(name_of(*of), name_of(*after)),
        }
    }
}

fn text(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}

fn object(pairs: &[(String, String)]) -> Value {
    Value::Object(
        pairs.iter().map(|(key, value)| (key.clone(), value.as_str().into())).collect::<Map<_, _>>(),
    )
}

/// `value` with `spell` applied to every string in it, keys included.
pub fn respelt(value: &Value, spell: &mut dyn FnMut(&str) -> String) -> Value {
    match value {
        Value::String(text) => spell(text).into(),
        Value::Array(items) => items.iter().map(|item| respelt(item, spell)).collect(),
        Value::Object(members) => {
            let members = members.iter().filter(|(key, value)| *key != ID_KEY || value.is_string());
            members.map(|(key, value)| (spell(key), respelt(value, spell))).collect()
        }
        other => other.clone(),
    }
}
