//! Finds the autoscale settings in a file of any shape.

use std::rc::Rc;

use super::evaluate::{Context, Given};
use super::expression::{self, Content};
use super::functions;
use super::rivals::Claim;
use super::search::Search;
use crate::limits;
use crate::source::json::{Entry, Kind, Node};

pub(super) const SETTING_TYPE: &str = "Microsoft.Insights/autoscaleSettings";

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
    pub neighbours: Rc<[Resource]>,
    pub remarks: Vec<String>,
    /// The name of another setting with the same target, and whether one deployment creates both.
    pub rival: Option<(String, bool)>,
}

/// Where a resource stands in the deployment.
#[derive(Clone)]
pub struct Placement {
    pub(super) looped: bool,
    /// The subscription and resource group that nested deployments name.
    pub scope: String,
    /// Whether its condition, and those around it, are known to be true.
    pub is_certain: bool,
}

#[derive(Clone)]
pub struct Resource {
    pub resource_type: String,
    pub(super) raw: Node,
    /// `None` if it is worked out already.
    pub(super) context: Option<Context>,
    pub placement: Placement,
}

impl Resource {
    fn value(&self, raw: &Node) -> Node {
        self.context.as_ref().map_or_else(|| raw.clone(), |context| context.value(raw))
    }

    /// Works out one property and nothing else.
    pub fn get(&self, path: &[&str]) -> Option<Node> {
        let (first, rest) = path.split_first()?;
        self.raw
            .path(path)
            .map(|raw| self.value(raw))
            .or_else(|| self.value(self.raw.get(first)?).path(rest).cloned())
    }

    pub fn whole(&self) -> Node {
        self.value(&self.raw)
    }

    /// Without its child resources, which are found on their own.
    pub fn own(&self) -> serde_json::Value {
        let entries = self.raw.entries().iter().filter(|entry| !entry.key.eq_ignore_ascii_case("resources"));
        self.value(&Node::new(Kind::Object(entries.cloned().collect()))).to_value()
    }
}

pub fn settings(file: &Node, given: Option<Node>) -> Result<Found, String> {
    let search = Search::through(file, given, 0);
    let claims = search.claims(file);
    let (settings, others): (Vec<_>, Vec<_>) = search
        .resources
        .into_iter()
        .partition(|resource| resource.resource_type.eq_ignore_ascii_case(SETTING_TYPE));
    if settings.len() + search.bare.len() > limits::ITEMS {
        return Err(format!("The file holds more than {} autoscale settings.", limits::ITEMS));
    }
    let neighbours: Rc<[Resource]> = others.clone().into();
    let declared = settings.iter().map(|resource| {
        let copied = "The setting stands in a copy loop. This is its first copy, and edits reach every copy.";
        let deployed = resource.get(&["condition"]).and_then(|condition| condition.boolean()) != Some(false);
        let remarks = [(resource.placement.looped, copied), (!deployed, super::NOT_DEPLOYED)]
            .into_iter()
            .filter(|(applies, _)| *applies);
        let remarks = remarks.map(|(_, remark)| remark.to_owned()).collect();
        Candidate {
            node: resource.whole(),
            raw: resource.raw.clone(),
            in_template: true,
            neighbours: neighbours.clone(),
            remarks,
            rival: claims
                .iter()
                .filter(|(raw, _)| raw.literal == resource.raw.literal)
                .find_map(|(_, claim)| claim.rival_among(claims.iter().map(|(_, other)| other)))
                .map(|name| (name, true)),
        }
    });
    let context = Context::new(&Node::new(Kind::Null), Given::Values(search.given));
    let mut settings: Vec<Candidate> = declared.collect();
    let mut seen = Vec::new();
    for raw in search.bare {
        let node = with_symbols(&raw, &context);
        let candidate = Candidate {
            node,
            raw,
            in_template: false,
            neighbours: Rc::default(),
            remarks: Vec::new(),
            rival: None,
        };
        // API samples repeat one setting in the request and in each reply.
        let profiles = super::read::setting(&candidate).setting;
        let identity = (profiles.profiles, profiles.target.id.to_lowercase());
        if !seen.contains(&identity) {
            seen.push(identity);
            settings.push(candidate);
        }
    }
    mark_bare_rivals(&mut settings);
    if settings.is_empty() {
        return Err(why_none(file, search.links, others.len()));
    }
    Ok(Found { settings, others })
}

fn mark_bare_rivals(settings: &mut [Candidate]) {
    let claim = |node: &Node| {
        let target = node.get("targetResourceUri").or(node.path(&["properties", "targetResourceUri"]));
        Claim::new(node.get("name").cloned(), target.cloned(), "")
    };
    let claims: Vec<_> = settings.iter().map(|setting| claim(&setting.node)).collect();
    for (setting, claim) in settings.iter_mut().zip(&claims).filter(|(setting, _)| !setting.in_template) {
        setting.rival = claim
            .as_ref()
            .and_then(|claim| claim.rival_among(claims.iter().flatten()))
            .map(|name| (name, false));
    }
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

/// Outside a template, brackets are plain text, unless they hold an expression that waits on a deployment.
fn with_symbols(raw: &Node, context: &Context) -> Node {
    let same_place = |kind| Node { literal: raw.literal.clone(), ..Node::new(kind) };
    match &*raw.kind {
        Kind::Text(text) if is_expression(text) => context.value(raw),
        Kind::List(items) => {
            same_place(Kind::List(items.iter().map(|item| with_symbols(item, context)).collect()))
        }
        Kind::Object(entries) => {
            let entry = |entry: &Entry| Entry { value: with_symbols(&entry.value, context), ..entry.clone() };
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
