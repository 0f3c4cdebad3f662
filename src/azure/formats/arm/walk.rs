//! The walk through a JSON file of any shape, its copy loops and its nested deployments, which finds the settings.

use std::collections::{HashMap, HashSet};

use super::declared::Neighbours;
use super::evaluate::{Context, Giver};
use super::expression::{self, Content};
use super::functions::{self, index};
use super::read;
use crate::azure::formats::{SETTING_TYPE, parameters};
use crate::azure::target::type_in;
use crate::limits;
use crate::message::{Fault, Trouble};
use crate::source::files::{self, Files, Loaded};
use crate::source::json::{Location, Node};
use crate::source::{
    Call, Declared, Environment, Evaluation, Glance, Ledger, MOST_COPIES, Obstacle, Scrutiny, symbol,
};

/// The kind of a setting that stands outside any template, as in a reply.
pub const FRAGMENT: &str = "fragment";
const DEPLOYMENT_TYPE: &str = "microsoft.resources/deployments";

pub fn evaluate(files: &Files, environment: &Environment, scrutiny: Scrutiny) -> Result<Evaluation, Fault> {
    let (ledger, loaded) = (Ledger::new(files, environment, scrutiny), files.open(&environment.entry)?);
    let file = loaded.json()?;
    ledger.needs(loaded.id);
    parameters::require_values_files(&ledger)?;
    let template = if is_template(&file) { file.clone() } else { Node::null() };
    let top = Context::new(&ledger, &template, "", Giver::User);
    environment.typed.iter().try_for_each(|(name, _)| ledger.require_usable(&top.parameter(name)))?;
    let mut walk = Walk::new(&ledger);
    walk.anywhere(&file, &top, true);
    walk.describe_targets();
    ledger.close(|| {
        walk.describe_surroundings();
        for name in declared_names(&loaded) {
            let parameter = top.declaration(&name);
            parameter.list(parameter.given(|_| None).is_some(), || top.parameter(&name));
        }
    })
}

/// The parameters of a template, or those that a fragment uses.
pub fn declared_names(loaded: &Loaded) -> Vec<String> {
    let file = loaded.json().ok().filter(is_template);
    if let Some(declared) = file.as_ref().and_then(|file| file.get("parameters")) {
        return declared.entries().iter().map(|entry| entry.key.clone()).collect();
    }
    let uses =
        loaded.file.text.split("parameters('").skip(1).filter_map(|rest| Some(rest.split_once('\'')?.0));
    let mut seen = HashSet::new();
    uses.filter(|name| seen.insert(name.to_lowercase())).map(str::to_owned).collect()
}

/// `None` for JSON that is no template and holds no setting.
pub fn glance(loaded: &Loaded) -> Option<Glance> {
    let text = loaded.file.text.to_ascii_lowercase();
    // A role's definition or a schema names the type too, and holds no setting.
    let is_whole = || !loaded.is_too_large() && loaded.json().is_ok();
    let names_a_policy = text.contains(SETTING_TYPE) && (text.contains("\"profiles\"") || !is_whole());
    let mut glance =
        Glance { names_a_policy, calls: Vec::new(), calls_elsewhere: text.contains("\"templatelink\"") };
    if text.contains("\"relativepath\"") {
        let mut open = Vec::from_iter(loaded.json().ok());
        while let Some(node) = open.pop() {
            let linked = node.path(&["templateLink", "relativePath"]).and_then(Node::str);
            glance.calls.extend(linked.map(|path| files::join(files::folder_of(&loaded.path), path)));
            open.extend(node.children().cloned());
        }
    }
    (names_a_policy || text.contains("deploymenttemplate.json")).then_some(glance)
}

/// For a file that was opened by itself, and holds no setting.
pub fn why_none(file: &Node) -> Option<Trouble> {
    let is_rule = |node: &Node| node.get("metricTrigger").is_some();
    if is_rule(file) || file.items().iter().any(is_rule) {
        Some(Trouble::LoneRule)
    } else if parameters::is_parameters_file(file) {
        Some(Trouble::OnlyValues)
    } else {
        (!is_template(file)).then_some(Trouble::NoPolicy)
    }
}

fn is_setting(node: &Node) -> bool {
    node.get("type").and_then(Node::str).is_some_and(|declared| declared.eq_ignore_ascii_case(SETTING_TYPE))
}

fn is_template(node: &Node) -> bool {
    node.get("resources").is_some_and(|resources| resources.is_list() || resources.is_object())
        && !is_setting(node)
}

fn is_fragment(node: &Node) -> bool {
    let is_profile = |node: &Node| {
        node.path(&["capacity", "minimum"]).is_some()
            || (node.get("rules").is_some() && node.get("capacity").is_some())
    };
    let has_profiles = |node: &Node| {
        node.get("profiles").is_some_and(|profiles| profiles.is_list() || profiles.str().is_some())
    };
    is_setting(node)
        || has_profiles(node)
        || node.get("properties").is_some_and(has_profiles)
        || is_profile(node)
        || node.items().iter().any(is_profile)
}

pub struct Walk<'a> {
    ledger: &'a Ledger<'a>,
    /// Each instance of what is no setting, with its type in lower case. They are worked out only as far as needed.
    others: Vec<(String, Instance<'a>)>,
    links: Vec<(Instance<'a>, Obstacle)>,
    /// The profiles and the target of each fragment. API samples repeat one setting in the request and in each reply.
    fragments: Vec<(Vec<crate::azure::Profile>, String)>,
    embedded_templates: usize,
}

/// One copy of a resource, or the template around resources.
#[derive(Clone)]
struct Instance<'a> {
    raw: Node,
    context: Context<'a>,
    /// As in `deployments#1.autoscaleSettings#2[0]`, which counts the declarations of one type.
    address: String,
    doubt: Option<Node>,
    destination: String,
}

impl Instance<'_> {
    /// Works out one property and nothing else.
    fn get(&self, path: &[&str]) -> Option<Node> {
        let (first, rest) = path.split_first()?;
        let directly = self.raw.path(path).map(|raw| self.context.value(raw));
        directly.or_else(|| self.context.value(self.raw.get(first)?).path(rest).cloned())
    }

    fn prefix(&self) -> String {
        if self.address.is_empty() { String::new() } else { format!("{}.", self.address) }
    }
}

impl<'a> Walk<'a> {
    pub fn new(ledger: &'a Ledger<'a>) -> Self {
        Self { ledger, others: Vec::new(), links: Vec::new(), fragments: Vec::new(), embedded_templates: 0 }
    }

    /// A template that Bicep has as a module. `call` gives its address, and its parameters as the node.
    pub fn module(&mut self, template: &Node, call: Declared, parameters_at: Option<Location>) {
        let Declared { address, node, doubt, destination, .. } = call;
        let context =
            Context::new(self.ledger, template, &format!("{address}."), Giver::Module(node, parameters_at));
        self.resources_of(&Instance { raw: template.clone(), context, address, doubt, destination }, true);
    }

    fn anywhere(&mut self, node: &Node, top: &Context<'a>, is_top: bool) {
        if is_template(node) {
            self.embedded_templates += usize::from(!is_top);
            let address =
                if is_top { String::new() } else { format!("template#{}", self.embedded_templates) };
            let context = if is_top {
                top.clone()
            } else {
                Context::new(self.ledger, node, &format!("{address}."), Giver::User)
            };
            let destination = address.clone();
            self.resources_of(
                &Instance { raw: node.clone(), context, address, doubt: None, destination },
                false,
            );
        } else if is_fragment(node) {
            self.fragment(&with_symbols(node, top));
        } else {
            node.children().for_each(|child| self.anywhere(child, top, false));
        }
    }

    fn fragment(&mut self, node: &Node) {
        if self.fragments.len() >= limits::ITEMS {
            self.ledger.fail(Trouble::TooManySettings);
            return;
        }
        let (setting, _) = read::setting(node, &Neighbours::default());
        let identity = (setting.profiles, setting.target.id.to_lowercase());
        if !self.fragments.contains(&identity) {
            self.fragments.push(identity);
            let address = format!("setting#{}", self.fragments.len());
            self.ledger.found.borrow_mut().resources.push(Declared::new(&address, FRAGMENT, node.clone()));
        }
    }

    fn resources_of(&mut self, holder: &Instance<'a>, is_compiled: bool) {
        let Some(resources) = holder.raw.get("resources") else { return };
        let is_inner_by_default = is_compiled || holder.raw.get("languageVersion").is_some();
        let mut counts: HashMap<String, usize> = HashMap::new();
        for raw in
            resources.children().filter(|raw| raw.get("existing").and_then(Node::boolean) != Some(true))
        {
            let kind = raw
                .get("type")
                .and_then(|written| holder.context.value(written).scalar())
                .unwrap_or_default()
                .to_lowercase();
            let short = if kind == SETTING_TYPE { "autoscaleSettings" } else { files::name_of(&kind) };
            let count = counts.entry(short.to_owned()).or_default();
            *count += 1;
            let address = format!("{}{short}#{count}", holder.prefix());
            let instances =
                self.instances(Instance { raw: raw.clone(), address: address.clone(), ..holder.clone() });
            let holds_a_setting =
                |at: &&Location| self.ledger.files.text_at(at).to_ascii_lowercase().contains(SETTING_TYPE);
            if let Some(at) = raw.literal.as_ref().filter(|at| instances.is_empty() && holds_a_setting(at)) {
                self.ledger.absence(address, at);
            }
            let ledger = self.ledger;
            for instance in instances.into_iter().take_while(|_| !ledger.has_failed()) {
                ledger.metered(|| {
                    self.visit(&kind, instance, is_inner_by_default);
                    Node::null()
                });
            }
        }
    }

    fn visit(&mut self, kind: &str, instance: Instance<'a>, is_inner_by_default: bool) {
        self.resources_of(&instance, false);
        match kind {
            SETTING_TYPE => {
                let Instance { raw, context, address, doubt, destination } = instance;
                let declared =
                    Declared { doubt, destination, ..Declared::new(&address, kind, context.value(&raw)) };
                self.ledger.found.borrow_mut().resources.push(declared);
            }
            DEPLOYMENT_TYPE => self.deployment(instance, is_inner_by_default),
            _ => self.others.push((kind.to_owned(), instance)),
        }
    }

    /// The copies of a resource whose condition is not false.
    fn instances(&self, declared: Instance<'a>) -> Vec<Instance<'a>> {
        let is_switched_on = self.ledger.scrutiny.is_switched_on;
        let mut copies = vec![declared.clone()];
        if let (Some(name), Some(count)) =
            (declared.raw.path(&["copy", "name"]).and_then(Node::str), declared.get(&["copy", "count"]))
        {
            let copy = |round: usize| Instance {
                context: declared.context.in_loop(name, index(round)),
                address: format!("{}[{round}]", declared.address),
                ..declared.clone()
            };
            copies = match count.integer() {
                Some(rounds @ 0..=MOST_COPIES) => {
                    (0..rounds.max(is_switched_on.into()) as usize).map(copy).collect()
                }
                Some(_) => {
                    self.ledger.fail(Trouble::TooManyInstances(name.to_owned(), MOST_COPIES));
                    Vec::new()
                }
                None => vec![Instance { doubt: Some(functions::unusable("range", &count)), ..copy(0) }],
            };
        }
        copies.retain_mut(|copy| {
            let condition = copy.get(&["condition"]);
            let places = ["subscriptionId", "resourceGroup"]
                .iter()
                .filter_map(|key| functions::symbolic(&copy.get(&[key])?));
            copy.destination += &places.collect::<String>();
            let is_off = condition.as_ref().and_then(Node::boolean) == Some(false);
            copy.doubt = copy.doubt.take().or(condition.filter(|condition| condition.cause().is_some()));
            is_switched_on || !is_off
        });
        copies
    }

    fn deployment(&mut self, deployment: Instance<'a>, is_inner_by_default: bool) {
        let property = |path: &[&str]| deployment.raw.get("properties")?.path(path);
        let (template, is_inner) = match property(&["template"]) {
            Some(template) => {
                let scope = property(&["expressionEvaluationOptions", "scope"]).and_then(Node::str);
                (
                    template.clone(),
                    scope.map_or(is_inner_by_default, |scope| scope.eq_ignore_ascii_case("inner")),
                )
            }
            None => match self.linked(&deployment) {
                Ok(template) => (template, true),
                Err(obstacle) => return self.links.push((deployment, obstacle)),
            },
        };
        let mut context = deployment.context.clone();
        if is_inner {
            let passed = Giver::Deployment(property(&["parameters"]).cloned(), context);
            context = Context::new(self.ledger, &template, &deployment.prefix(), passed);
        }
        self.resources_of(&Instance { raw: template, context, ..deployment }, false);
    }

    /// A linked template is read if its path is a relative one.
    fn linked(&self, deployment: &Instance) -> Result<Node, Obstacle> {
        let relative =
            deployment.get(&["properties", "templateLink", "relativePath"]).and_then(|path| path.scalar());
        let (relative, at) = relative.zip(deployment.raw.literal.as_ref()).ok_or(Obstacle::Remote)?;
        let path = files::join(files::folder_of(&self.ledger.files.get(at.file).path), &relative);
        let loaded = self.ledger.files.open_inside(&path).or(Err(Obstacle::Absent))?;
        self.ledger.needs(loaded.id);
        Ok(loaded.json().unwrap_or_else(|fault| {
            self.ledger.unreadable(fault);
            Node::null()
        }))
    }

    pub fn describe_targets(&self) {
        let target_type = |setting: &Declared| {
            Some(
                type_in(&functions::symbolic(setting.node.path(&["properties", "targetResourceUri"])?)?)
                    .to_lowercase(),
            )
        };
        let scaled: HashSet<String> =
            self.ledger.found.borrow().resources.iter().filter_map(target_type).collect();
        for (kind, instance) in
            self.others.iter().filter(|(kind, _)| scaled.contains(kind.trim_end_matches("/queues")))
        {
            let property = |name| Some((name, instance.get(&["properties", name])?));
            let properties =
                Node::object(crate::azure::formats::arm::TARGET_PROPERTIES.into_iter().filter_map(property));
            let own = ["name", "sku"].into_iter().filter_map(|name| Some((name, instance.get(&[name])?)));
            self.ledger.target(
                &instance.address,
                kind,
                Node::object(own.chain([("properties", properties)])),
            );
        }
    }

    /// The links that cannot be followed, and on request all else that is deployed.
    pub fn describe_surroundings(&self) {
        for (link, obstacle) in &self.links {
            let Some(at) = link.raw.literal.clone() else { continue };
            let address = ["uri", "id", "relativePath"]
                .iter()
                .find_map(|key| link.get(&["properties", "templateLink", key]));
            // The query of a link is a token that gives access to it.
            let source = address.as_ref().map(symbol::code).unwrap_or_default().replace('"', "");
            let source = source.split('?').next().unwrap_or_default().to_owned();
            let passed = link.get(&["properties", "parameters"]).unwrap_or_else(Node::null);
            let values = passed.entries().iter().filter_map(|entry| {
                Some((entry.key.clone(), parameters::unwrapped(&entry.key, &entry.value)?))
            });
            let arguments =
                Node::object([("source".to_owned(), Node::text(&source))].into_iter().chain(values));
            let address =
                link.get(&["name"]).as_ref().and_then(symbol::shown).unwrap_or(link.address.clone());
            let mut found = self.ledger.found.borrow_mut();
            found.others.push((address.clone(), arguments.clone()));
            found.calls.push(Call { address, source, at, obstacle: *obstacle, arguments });
        }
        for (_, other) in self.others.iter().filter(|_| self.ledger.scrutiny.has_others) {
            // Child resources are found on their own.
            let own = other.raw.entries().iter().filter(|entry| !entry.key.eq_ignore_ascii_case("resources"));
            let node = Node::object(own.map(|entry| (&entry.key, other.context.value(&entry.value))));
            self.ledger.found.borrow_mut().others.push((other.address.clone(), node));
        }
    }
}

/// Outside a template, brackets are plain text, unless they hold an expression that waits on a deployment.
fn with_symbols(raw: &Node, context: &Context) -> Node {
    if raw.str().is_some_and(is_expression) {
        return context.value(raw);
    }
    raw.with_children(|_, child| with_symbols(child, context))
}

fn is_expression(text: &str) -> bool {
    const WAITING: [&str; 7] = [
        "parameters(",
        "variables(",
        "resourceid(",
        "resourcegroup(",
        "subscription(",
        "reference(",
        "uniquestring(",
    ];
    let Content::Expression(code) = expression::content(text) else { return false };
    WAITING.iter().any(|call| code.to_lowercase().contains(call)) && expression::parse(code).is_some()
}
