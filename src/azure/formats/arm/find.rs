//! Finds the autoscale settings in a file of any shape.

use super::evaluate::{Context, Given};
use super::expression::{self, Content};
use super::functions;
use crate::limits;
use crate::source::json::{Entry, Kind, Node};

const SETTING_TYPE: &str = "Microsoft.Insights/autoscaleSettings";

pub struct Found {
    pub settings: Vec<Candidate>,
    /// The template's other resources.
    pub others: Vec<Resource>,
}

/// One setting, with its expressions worked out.
pub struct Candidate {
    /// The resource, an object that holds `profiles` directly, a list of profiles, or one profile.
    pub node: Node,
    /// The same as it is written.
    pub raw: Node,
    pub in_template: bool,
    /// The template's resources, among which its target may be.
    pub neighbours: Vec<Resource>,
    pub remarks: Vec<String>,
}

#[derive(Clone)]
pub struct Resource {
    pub resource_type: String,
    raw: Node,
    context: Context,
    looped: bool,
}

impl Resource {
    /// Works out one property and nothing else.
    pub fn get(&self, path: &[&str]) -> Option<Node> {
        let (first, rest) = path.split_first()?;
        self.raw
            .path(path)
            .map(|raw| self.context.value(raw))
            .or_else(|| self.context.value(self.raw.get(first)?).path(rest).cloned())
    }

    pub fn whole(&self) -> Node {
        self.context.value(&self.raw)
    }

    /// Without its child resources, which are found on their own.
    pub fn own(&self) -> serde_json::Value {
        let entries = self.raw.entries().iter().filter(|entry| !entry.key.eq_ignore_ascii_case("resources"));
        self.context.value(&Node::new(Kind::Object(entries.cloned().collect()))).to_value()
    }
}

pub fn settings(file: &Node, given: Option<Node>) -> Result<Found, String> {
    let mut search = Search { given, resources: Vec::new(), bare: Vec::new(), links: 0 };
    search.anywhere(file);
    let (settings, others): (Vec<_>, Vec<_>) =
        search.resources.into_iter().partition(|it| it.resource_type.eq_ignore_ascii_case(SETTING_TYPE));
    let declared = settings.iter().take(limits::ITEMS).map(|it| {
        let copied = "The setting stands in a copy loop. This is its first copy, and edits reach every copy.";
        let skipped = "With these parameters the setting's condition is false, so it is not deployed.";
        let deployed = it.get(&["condition"]).and_then(|condition| condition.boolean()) != Some(false);
        let remarks = [(it.looped, copied), (!deployed, skipped)].into_iter().filter(|(applies, _)| *applies);
        let remarks = remarks.map(|(_, remark)| remark.to_owned()).collect();
        Candidate {
            node: it.whole(),
            raw: it.raw.clone(),
            in_template: true,
            neighbours: others.clone(),
            remarks,
        }
    });
    let context = Context::new(&Node::new(Kind::Null), Given::Values(search.given));
    let mut settings: Vec<Candidate> = declared.collect();
    let mut seen = Vec::new();
    for raw in search.bare.into_iter().take(limits::ITEMS) {
        let node = with_symbols(&raw, &context);
        let candidate =
            Candidate { node, raw, in_template: false, neighbours: Vec::new(), remarks: Vec::new() };
        // API samples repeat one setting in the request and in each reply.
        let profiles = super::read::setting(&candidate).setting;
        let identity = (profiles.profiles, profiles.target.id.to_lowercase());
        if !seen.contains(&identity) {
            seen.push(identity);
            settings.push(candidate);
        }
    }
    if settings.is_empty() {
        return Err(why_none(file, search.links, others.len()));
    }
    Ok(Found { settings, others })
}

fn why_none(file: &Node, links: usize, resources: usize) -> String {
    let is_rule = |node: &Node| node.get("metricTrigger").is_some();
    if is_rule(file) || file.items().iter().any(is_rule) {
        "This is a lone rule. Without its profile there are no bounds to scale between: open the whole setting, \
         from `az monitor autoscale show`."
    } else if links > 0 {
        "This template holds no autoscale setting. It links to other templates, which are not fetched: open the one that has it."
    } else if resources > 0 {
        "This template holds no autoscale setting."
    } else if file.get("parameters").is_some() && file.get("contentVersion").is_some() {
        "This is a parameters file. Open its template first, or both together."
    } else {
        "This JSON holds neither an Azure autoscale setting nor Alibaba Cloud scaling tasks."
    }
    .to_owned()
}

struct Search {
    given: Option<Node>,
    resources: Vec<Resource>,
    bare: Vec<Node>,
    links: usize,
}

impl Search {
    fn anywhere(&mut self, node: &Node) {
        let is_profile = |node: &Node| {
            node.path(&["capacity", "minimum"]).is_some()
                || (node.get("rules").is_some() && node.get("capacity").is_some())
        };
        let has_profiles =
            |node: &Node| node.get("profiles").is_some_and(|it| it.is_list() || it.str().is_some());
        let typed =
            node.get("type").and_then(Node::str).is_some_and(|it| it.eq_ignore_ascii_case(SETTING_TYPE));
        if node.get("resources").is_some_and(|it| it.is_list() || it.is_object()) && !typed {
            self.template(node, &Context::new(node, Given::Values(self.given.clone())), false);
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

    fn template(&mut self, holder: &Node, context: &Context, looped: bool) {
        for raw in holder.get("resources").into_iter().flat_map(Node::children) {
            let copy = raw.path(&["copy", "name"]).and_then(Node::str);
            let context = copy.map_or_else(|| context.clone(), |name| context.in_loop(name));
            let looped = looped || copy.is_some();
            let resource_type = raw.get("type").and_then(|it| context.value(it).scalar()).unwrap_or_default();
            if resource_type.eq_ignore_ascii_case("Microsoft.Resources/deployments") {
                self.deployment(raw, &context, looped, holder.get("languageVersion").is_some());
            } else if raw.get("existing").and_then(Node::boolean) != Some(true) {
                self.resources.push(Resource {
                    resource_type,
                    raw: raw.clone(),
                    context: context.clone(),
                    looped,
                });
            }
            self.template(raw, &context, looped);
        }
    }

    fn deployment(&mut self, raw: &Node, outer: &Context, looped: bool, inner_by_default: bool) {
        let Some(template) = raw.path(&["properties", "template"]) else {
            self.links += 1;
            return;
        };
        let scope = raw.path(&["properties", "expressionEvaluationOptions", "scope"]).and_then(Node::str);
        if scope.map_or(inner_by_default, |scope| scope.eq_ignore_ascii_case("inner")) {
            let passed = Given::Passed(raw.path(&["properties", "parameters"]).cloned(), outer.clone());
            self.template(template, &Context::new(template, passed), looped);
        } else {
            self.template(template, outer, looped);
        }
    }
}

/// Outside a template, brackets are plain text, unless they hold an expression that waits on a deployment.
fn with_symbols(raw: &Node, context: &Context) -> Node {
    let same_place = |kind| Node { literal: raw.literal.clone(), ..Node::new(kind) };
    match &*raw.kind {
        Kind::Text(text) if is_expression(text) => context.value(raw),
        Kind::List(items) => {
            same_place(Kind::List(items.iter().map(|item| with_symbols(item, context)).collect()))
        }
        Kind::Object(entries) => {
            let entry = |it: &Entry| Entry { value: with_symbols(&it.value, context), ..it.clone() };
            same_place(Kind::Object(entries.iter().map(entry).collect()))
        }
        _ => raw.clone(),
    }
}

fn is_expression(text: &str) -> bool {
    let Content::Expression(code) = expression::content(text) else { return false };
    let waits = [
        "parameters(",
        "variables(",
        "resourceid(",
        "resourcegroup(",
        "subscription(",
        "reference(",
        "uniquestring(",
    ];
    waits.iter().any(|call| code.to_lowercase().contains(call)) && expression::parse(code).is_ok()
}

/// The text of a value that only names something, and so may stay symbolic.
pub fn name_text(node: &Node) -> Option<String> {
    functions::symbolic(node)
}
