//! Walks a file for its resources, through copy loops and nested deployments.

use super::evaluate::{Context, Given};
use super::find::{Placement, Resource, SETTING_TYPE, name_text};
use super::rivals::Claim;
use crate::limits;
use crate::source::json::Node;

pub struct Search {
    pub given: Option<Node>,
    pub resources: Vec<Resource>,
    pub bare: Vec<Node>,
    pub links: usize,
    /// Each copy loop is entered at this round, or at its last.
    round: i64,
    most_rounds: i64,
}

/// Of a copy loop, for finding settings that share a target.
const ROUNDS_COMPARED: i64 = 50;

impl Search {
    pub fn through(file: &Node, given: Option<Node>, round: i64) -> Self {
        let mut search =
            Self { given, resources: Vec::new(), bare: Vec::new(), links: 0, round, most_rounds: 1 };
        search.anywhere(file);
        search
    }

    /// Those of every round of the copy loops, each with the resource as it is written.
    pub fn claims(&self, file: &Node) -> Vec<(Node, Claim)> {
        let of_round = |search: &Self| -> Vec<(Node, Claim)> {
            let settings = search
                .resources
                .iter()
                .filter(|resource| resource.resource_type.eq_ignore_ascii_case(SETTING_TYPE));
            settings
                .take(limits::ITEMS)
                .filter_map(|resource| Some((resource.raw.clone(), Claim::of(resource)?)))
                .collect()
        };
        let is_looped = |resource: &Resource| {
            resource.placement.looped && resource.resource_type.eq_ignore_ascii_case(SETTING_TYPE)
        };
        let rounds =
            if self.resources.iter().any(is_looped) { self.most_rounds.min(ROUNDS_COMPARED) } else { 1 };
        let later = (1..rounds).flat_map(|round| of_round(&Self::through(file, self.given.clone(), round)));
        of_round(self).into_iter().chain(later).collect()
    }

    fn anywhere(&mut self, node: &Node) {
        let is_profile = |node: &Node| {
            node.path(&["capacity", "minimum"]).is_some()
                || (node.get("rules").is_some() && node.get("capacity").is_some())
        };
        let has_profiles = |node: &Node| {
            node.get("profiles").is_some_and(|profiles| profiles.is_list() || profiles.str().is_some())
        };
        let typed = node
            .get("type")
            .and_then(Node::str)
            .is_some_and(|declared| declared.eq_ignore_ascii_case(SETTING_TYPE));
        if node.get("resources").is_some_and(|resources| resources.is_list() || resources.is_object())
            && !typed
        {
            let top = Placement { looped: false, scope: String::new(), is_certain: true };
            self.template(node, &Context::new(node, Given::Values(self.given.clone())), &top);
        } else if typed
            || has_profiles(node)
            || node.get("properties").is_some_and(has_profiles)
            || is_profile(node)
            || node.items().iter().any(is_profile)
        {
            self.bare.push(node.clone());
        } else {
            node.children().for_each(|child| self.anywhere(child));
        }
    }

    fn template(&mut self, holder: &Node, context: &Context, around: &Placement) {
        for raw in holder.get("resources").into_iter().flat_map(Node::children) {
            let copy = raw.path(&["copy", "name"]).and_then(Node::str);
            let count =
                raw.path(&["copy", "count"]).and_then(|count| context.value(count).integer()).unwrap_or(1);
            self.most_rounds = self.most_rounds.max(count);
            let round = self.round.min(count - 1).max(0);
            let context = copy.map_or_else(|| context.clone(), |name| context.in_loop(name, round));
            let holds =
                raw.get("condition").is_none_or(|condition| context.value(condition).boolean() == Some(true));
            let scope = ["subscriptionId", "resourceGroup"]
                .iter()
                .filter_map(|key| name_text(&context.value(raw.get(key)?)));
            let placement = Placement {
                looped: around.looped || copy.is_some(),
                scope: around.scope.clone() + &scope.collect::<String>(),
                is_certain: around.is_certain && holds && count > 0,
            };
            let resource_type =
                raw.get("type").and_then(|written| context.value(written).scalar()).unwrap_or_default();
            if resource_type.eq_ignore_ascii_case("Microsoft.Resources/deployments") {
                self.deployment(raw, &context, &placement, holder.get("languageVersion").is_some());
            } else if raw.get("existing").and_then(Node::boolean) != Some(true) {
                self.resources.push(Resource {
                    resource_type,
                    raw: raw.clone(),
                    context: Some(context.clone()),
                    placement: placement.clone(),
                });
            }
            self.template(raw, &context, &placement);
        }
    }

    fn deployment(&mut self, raw: &Node, outer: &Context, placement: &Placement, inner_by_default: bool) {
        let Some(template) = raw.path(&["properties", "template"]) else {
            self.links += 1;
            return;
        };
        let scope = raw.path(&["properties", "expressionEvaluationOptions", "scope"]).and_then(Node::str);
        if scope.map_or(inner_by_default, |scope| scope.eq_ignore_ascii_case("inner")) {
            let passed = Given::Passed(raw.path(&["properties", "parameters"]).cloned(), outer.clone());
            self.template(template, &Context::new(template, passed), placement);
        } else {
            self.template(template, outer, placement);
        }
    }
}
