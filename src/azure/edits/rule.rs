//! Edits to rules.

use super::{Edit, Value};
use crate::azure::target::type_in;
use crate::azure::{Action, Field, Kind, Profile, Rule, Setting, catalogue};
use crate::edit::{Applied, Refusal};
use crate::finding::{Id, Ids, Place, unresolved};

impl Setting {
    pub(super) fn rule(&self, (condition, rule): Ids) -> Result<&Rule, Refusal> {
        self.profile(condition).and_then(|profile| profile.rule(rule)).ok_or(Refusal::Gone)
    }

    pub(super) fn set_on_rule(&mut self, ids: Ids, value: Value) -> Result<(), Refusal> {
        let (mut rule, filled) = (self.rule(ids)?.clone(), value.fields());
        // An amount means something else under another action, so each action keeps its own.
        if let Value::Action(action) = value
            && action != rule.action
            && !unresolved::is_open(&self.unresolved, &Place::new(ids, Field::Action))
        {
            let (former, usual) =
                (&mut self.editing.former_amounts, |action| if action == Action::Percent { 50 } else { 1 });
            if rule.value != usual(rule.action) {
                former.push((ids, rule.action, rule.value));
            }
            let kept =
                former.extract_if(.., |(own, its_action, _)| (*own, *its_action) == (ids, action)).last();
            rule.value = kept.map_or(usual(action), |(.., amount)| amount);
        }
        // The catalogue's metrics are in the resource's own namespace.
        if let Value::Metric(metric) = &value
            && Kind::of_type(&rule.namespace) != Kind::Other
            && catalogue::find(self.kind_watched_by(&rule), metric).is_some()
        {
            let own = self.kind_watched_by(&rule).resource_type();
            if !rule.namespace.eq_ignore_ascii_case(own) {
                rule.namespace = own.to_lowercase();
            }
        }
        // A rule that is pointed at another resource leaves its target's namespace behind.
        if let Value::Resource(resource) = &value {
            let type_of = |id: &str| if id.is_empty() { self.target.resource_type() } else { type_in(id) };
            if rule.namespace.eq_ignore_ascii_case(&type_of(&rule.resource)) {
                rule.namespace = type_of(resource).to_lowercase();
            }
        }
        rule.set(value)?;
        self.with_copies(ids.0, |setting| {
            unresolved::resolve(&mut setting.unresolved, ids, filled);
            let rules = setting.profile_mut(ids.0).into_iter().flat_map(|profile| &mut profile.rules);
            rules.filter(|other| other.id == ids.1).for_each(|other| other.clone_from(&rule));
        });
        Ok(())
    }

    pub(super) fn add_rule(
        &mut self,
        condition: Id,
        rule: Rule,
        original: Option<Ids>,
    ) -> Result<Applied, Refusal> {
        self.profile(condition).ok_or(Refusal::Gone)?;
        let ids = self.with_copies(condition, |setting| {
            unresolved::resolve(&mut setting.unresolved, (condition, 0), &[Field::Rules]);
            setting.push_rule(condition, rule, original)
        });
        Ok(Applied::focusing(Place::new(ids, Field::Metric)))
    }
}

impl Profile {
    /// The edit that sets a field of one of its rules.
    pub fn setting_rule(&self, rule: &Rule, value: Value) -> Edit {
        Edit::Set((self.id, rule.id), value)
    }
}

impl Rule {
    pub(super) fn values(&self) -> Vec<Value> {
        vec![
            Value::Metric(self.metric.clone()),
            Value::Namespace(self.namespace.clone()),
            Value::Resource(self.resource.clone()),
            Value::ResourceLocation(self.resource_location.clone()),
            Value::Grain(self.grain),
            Value::Statistic(self.statistic),
            Value::Window(self.window),
            Value::Aggregation(self.aggregation),
            Value::Operator(self.operator),
            Value::Threshold(self.threshold),
            Value::Dimensions(self.dimensions.clone()),
            Value::Divided(self.divided),
            Value::Direction(self.direction),
            Value::Action(self.action),
            Value::Amount(self.value),
            Value::Cooldown(self.cooldown),
        ]
    }

    pub(super) fn set(&mut self, value: Value) -> Result<(), Refusal> {
        match value {
            Value::Metric(metric) => self.metric = metric,
            Value::Namespace(namespace) => self.namespace = namespace,
            Value::Resource(resource) => self.resource = resource,
            Value::ResourceLocation(location) => self.resource_location = location,
            Value::Grain(grain) => self.grain = grain,
            Value::Statistic(statistic) => self.statistic = statistic,
            Value::Window(window) => self.window = window,
            Value::Aggregation(aggregation) => self.aggregation = aggregation,
            Value::Operator(operator) => self.operator = operator,
            Value::Threshold(threshold) => self.threshold = threshold,
            Value::Dimensions(dimensions) => self.dimensions = dimensions,
            Value::Divided(divided) => self.divided = divided,
            Value::Direction(direction) => self.direction = direction,
            Value::Action(action) => self.action = action,
            Value::Amount(amount) => self.value = amount,
            Value::Cooldown(cooldown) => self.cooldown = cooldown,
            _ => return Err(Refusal::Inapplicable),
        }
        Ok(())
    }
}
