//! Resources and module calls: their instances, their attributes, and the walk that finds the policies among them.

use std::rc::Rc;

use super::module::{called_folders, folder_called_by, is_code, source_of};
use super::values::{self, not_iterable, number};
use super::variables::asked_for;
use super::{Context, Evaluator, Scope};
use crate::finding::unresolved::Cause;
use crate::source::hcl::Body;
use crate::source::json::{Entry, Kind, Node};
use crate::source::lineage::Round;
use crate::source::{Declared, MOST_COPIES, files, symbol};
use crate::words::quoted;

/// What Terraform reads itself, and hands to no provider.
const META: [&str; 9] = [
    "count",
    "for_each",
    "provider",
    "providers",
    "depends_on",
    "lifecycle",
    "timeouts",
    "provisioner",
    "connection",
];

pub struct Instance {
    address: String,
    block: Rc<Body>,
    context: Context,
    round: Option<Round>,
    /// Set if it stands for an unknown number of instances.
    doubt: Option<Cause>,
}

impl Evaluator<'_> {
    /// One instance, or a list or a map of them.
    pub(super) fn expanded(&self, name: &str, block: &Rc<Body>, scope: &Rc<Scope>) -> Node {
        let instance = |index: &str, context: Context, round, doubt| {
            let address = format!("{}{name}{index}", scope.prefix);
            self.ledger
                .metered(|| self.register(Instance { address, block: block.clone(), context, round, doubt }))
        };
        let counted =
            |index: i64| scope.context().binding("count", Node::object([("index", number(index as f64))]));
        let keyed = |key: Node, value: Node| {
            scope.context().binding("each", Node::object([("key", key), ("value", value)]))
        };
        let too_many = || self.ledger.fail(format!("{name} has more than {MOST_COPIES} instances."));
        if let Some(count) = self.argument(block, "count", &scope.context()).filter(|count| !count.is_null())
        {
            return match count
                .integer()
                .or(count.boolean().map(i64::from))
                .map(|count| count.max(self.regardless.into()))
            {
                Some(count) if count > MOST_COPIES => too_many(),
                Some(count) => Node::list(
                    (0..count).map(|index| instance(&format!("[{index}]"), counted(index), None, None)),
                ),
                None => instance("[0]", counted(0), None, not_iterable(&count).cause().cloned()),
            };
        }
        let Some(collection) =
            self.argument(block, "for_each", &scope.context()).filter(|collection| !collection.is_null())
        else {
            return instance("", scope.context(), None, None);
        };
        let doubtful = |unknown: Node| {
            let cause = unknown.cause().cloned().unwrap_or(Cause::Missing);
            let [key, value] = ["key", "value"]
                .map(|part| symbol::unknown(&format!("each.{part} of {name}"), cause.clone()));
            instance("", keyed(key, value), None, Some(cause))
        };
        match values::pairs(&collection) {
            None => doubtful(not_iterable(&collection)),
            Some(pairs) if pairs.len() > MOST_COPIES as usize => too_many(),
            Some(pairs) => match pairs.iter().find(|(_, key, _)| key.scalar().is_none()) {
                Some((_, key, _)) => doubtful(not_iterable(key)),
                None => Node::object(pairs.into_iter().map(|(index, key, value)| {
                    let round = Round { collection: collection.clone(), index, block: block.at.clone() };
                    let name = key.scalar().unwrap_or_default();
                    (name.clone(), instance(&format!("[{name:?}]"), keyed(key, value), Some(round), None))
                })),
            },
        }
    }

    fn register(&self, instance: Instance) -> Node {
        let node = match &instance.doubt {
            Some(cause) if !matches!(cause, Cause::Invalid { .. }) => {
                symbol::unknown(&instance.address, cause.clone())
            }
            _ => symbol::deployed(&instance.address),
        };
        self.instances.borrow_mut().insert(symbol::marked(&instance.address), Rc::new(instance));
        node.with(|lineage| lineage.is_filled = true)
    }

    pub(super) fn instance_in(&self, value: &Node) -> Option<Rc<Instance>> {
        let Kind::Unknown { expression, .. } = &*value.kind else { return None };
        self.instances.borrow().get(expression).cloned()
    }

    pub(super) fn member(&self, value: &Node, key: &Node, is_index: bool) -> Node {
        match (self.instance_in(value), key.str()) {
            (Some(instance), _) if is_index && instance.doubt.is_some() => value.clone(),
            (Some(instance), Some(name)) => {
                let work = || {
                    if instance.block.kind == "module" {
                        self.output(&instance, name)
                    } else {
                        self.resource_attribute(&instance, name)
                    }
                };
                let address = format!("{}.{name}", instance.address);
                self.ledger.remembered(&address, || work().unwrap_or_else(|| symbol::deployed(&address)))
            }
            _ => values::member(value, key),
        }
    }

    /// `None` if only a deployment knows it.
    fn resource_attribute(&self, instance: &Rc<Instance>, name: &str) -> Option<Node> {
        let Instance { block, context, address, .. } = &**instance;
        let argument = |name: &str| self.argument(block, name, context).filter(|value| !value.is_null());
        let is_managed = block.kind == "resource";
        // A name that cannot be worked out must not hide the resource's type.
        let or_unknown = |name: &str| match argument(name).filter(|value| !symbol::is_invalid(value)) {
            None if name == "name" => Some(symbol::deployed(&format!("{address}.name"))),
            value => value,
        };
        let own = match (self.interest.computed)(block.label(0), name, &or_unknown) {
            Some(computed) => {
                self.identified.borrow_mut().extend(is_managed.then(|| instance.clone()));
                computed
            }
            None if ["id", "ari"].contains(&name) && block.attribute(name).is_none() => {
                symbol::deployed(&format!("{address}.{name}"))
            }
            // A data source's other arguments are filters, which its attributes of the same names need not equal.
            None if is_managed || name.ends_with("name") => return argument(name),
            None => return None,
        };
        Some(own.with(|lineage| lineage.is_filled = true))
    }

    fn output(&self, call: &Instance, name: &str) -> Option<Node> {
        let scope = self.called_by(call)?;
        let output = scope.module.blocks.get(&format!("output.{name}"))?;
        self.argument(output, "value", &scope.context())
    }

    /// `None` for a module that is remote or missing.
    fn called_by(&self, call: &Instance) -> Option<Rc<Scope>> {
        if let Some(scope) = self.called.borrow().get(&call.address) {
            return Some(scope.clone());
        }
        let folder = folder_called_by(&call.block, &call.context.scope.module.folder)?;
        let callers =
            std::iter::successors(Some(&call.context.scope), |scope| Some(&scope.call.as_ref()?.1.scope));
        if callers
            .enumerate()
            .any(|(depth, scope)| scope.module.folder == folder || depth > crate::limits::NESTING)
        {
            self.ledger.fail(format!(
                "Modules call each other in a circle: {} leads back to {}.",
                call.address,
                quoted(&folder)
            ));
            return None;
        }
        let module =
            Some(self.module(&folder)).filter(|module| !module.is_empty() || !module.broken.is_empty())?;
        let scope = Rc::new(Scope {
            module,
            prefix: format!("{}.", call.address),
            call: Some((call.block.clone(), call.context.clone())),
        });
        self.called.borrow_mut().insert(call.address.clone(), scope.clone());
        Some(scope)
    }

    /// Told from the text, so that a module which holds nothing of interest is never worked out.
    fn leads_to_policy(&self, folder: &str) -> bool {
        let (mut open, mut seen) = (vec![folder.to_owned()], std::collections::HashSet::new());
        while let Some(next) = open.pop() {
            let known = self.leads_to_policy.borrow().get(&next).copied();
            if known == Some(false) || !seen.insert(next.clone()) {
                continue;
            }
            let paths: Vec<String> = self
                .files
                .list(&next)
                .into_iter()
                .filter(|path| is_code(path.trim_end_matches(".json")))
                .collect();
            if known == Some(true) || paths.iter().any(|path| self.names_a_kind(path)) {
                self.leads_to_policy.borrow_mut().insert(folder.to_owned(), true);
                return true;
            }
            open.extend(paths.iter().flat_map(|path| called_folders(self.files, path)));
        }
        self.leads_to_policy.borrow_mut().extend(seen.into_iter().map(|folder| (folder, false)));
        false
    }

    fn names_a_kind(&self, path: &str) -> bool {
        self.files
            .open(path)
            .is_ok_and(|loaded| self.interest.kinds.iter().any(|kind| loaded.file.text.contains(kind)))
    }

    fn instances_of(&self, name: &str, scope: &Rc<Scope>) -> Vec<Rc<Instance>> {
        let (root, rest) = name.split_once('.').unwrap_or_default();
        let all = self.reference(root, rest, scope);
        [&all].into_iter().chain(all.children()).filter_map(|value| self.instance_in(value)).collect()
    }

    fn is_on_the_way(&self, block: &Body, scope: &Scope) -> bool {
        match block.kind.as_str() {
            "resource" => self.interest.kinds.contains(&block.label(0)),
            "module" => folder_called_by(block, &scope.module.folder)
                .is_some_and(|folder| self.leads_to_policy(&folder)),
            _ => false,
        }
    }

    /// Finds the resources of interest in a module, and in those that it calls. `visited` gets each of them.
    pub(super) fn collect(&self, scope: &Rc<Scope>, doubt: Option<&Cause>, visited: &mut Vec<Rc<Scope>>) {
        visited.push(scope.clone());
        for (path, why) in &scope.module.broken {
            if self.names_a_kind(path) {
                self.ledger.unreadable(why.clone())
            } else {
                self.ledger.remark(format!("A file was passed over. {why}"))
            }
        }
        for name in &scope.module.order {
            let block = &scope.module.blocks[name];
            if self.ledger.failure().is_err() {
                return;
            }
            if !self.is_on_the_way(block, scope) {
                self.note_unread_module(name, block, scope);
                continue;
            }
            let instances = self.instances_of(name, scope);
            if instances.is_empty() {
                self.ledger.absence(format!(
                    "With these values {}{name}, at {}, has no instance.",
                    scope.prefix,
                    self.files.position(&block.at)
                ));
            }
            for instance in instances {
                let doubt = instance.doubt.as_ref().or(doubt);
                if block.kind == "resource" {
                    for ignored in block
                        .blocks_of("lifecycle")
                        .filter_map(|lifecycle| lifecycle.attribute("ignore_changes"))
                    {
                        let position = self.files.position(&ignored.at);
                        self.ledger.caution(format!(
                            "Terraform will not apply changes to what ignore_changes names at {position}."
                        ));
                    }
                    let node = self
                        .body(block, &instance.context)
                        .with(|lineage| lineage.round = instance.round.clone());
                    let declared = Declared {
                        address: instance.address.clone(),
                        kind: block.label(0).to_owned(),
                        node,
                        doubt: doubt.cloned(),
                    };
                    self.ledger.found.borrow_mut().resources.push(declared);
                } else if let Some(inner) = self.called_by(&instance) {
                    self.collect(&inner, doubt, visited);
                }
            }
        }
    }

    fn note_unread_module(&self, name: &str, block: &Body, scope: &Scope) {
        if block.kind != "module" {
            return;
        }
        let (address, source) = (format!("{}{name}", scope.prefix), source_of(block));
        match folder_called_by(block, &scope.module.folder) {
            // An address may hold a token.
            None => {
                let source = source
                    .split('?')
                    .next()
                    .and_then(|address| address.rsplit('@').next())
                    .unwrap_or_default();
                self.ledger.remark(format!(
                    "{address} comes from {}, which is not fetched, and may hold a setting.",
                    quoted(source)
                ));
            }
            Some(folder) if !self.files.list(&folder).iter().any(|path| is_code(files::name_of(path))) => {
                self.ledger.remark(format!(
                    "{address} calls {}, which is not among the files, and may hold a setting.",
                    quoted(source)
                ));
            }
            Some(_) => {}
        }
    }

    fn body(&self, block: &Body, context: &Context) -> Node {
        self.ledger.metered(|| {
            let attributes =
                block.attributes.iter().filter(|attribute| !META.contains(&attribute.name.as_str()));
            let entry = |attribute: &Rc<crate::source::hcl::Attribute>| Entry {
                key: attribute.name.clone(),
                key_start: attribute.at.range.start,
                value: asked_for(self.attribute(attribute, context)),
            };
            let mut entries: Vec<Entry> = attributes.map(entry).collect();
            let mut kinds: Vec<&str> = Vec::new();
            for kind in block.blocks.iter().map(|child| child.makes()).filter(|kind| !META.contains(kind)) {
                if kinds.contains(&kind) {
                    continue;
                }
                kinds.push(kind);
                let made = block
                    .blocks
                    .iter()
                    .filter(|child| child.makes() == kind)
                    .map(|child| self.made_by(child, context));
                let value = made
                    .collect::<Result<Vec<_>, _>>()
                    .map_or_else(asked_for, |made| Node::list(made.concat()));
                if value.cause().is_some() || !value.items().is_empty() {
                    entries.push(Entry { key: kind.to_owned(), key_start: 0, value });
                }
            }
            Node { literal: Some(block.at.clone()), ..Node::new(Kind::Object(entries)) }
        })
    }

    /// The error stands for an unknown number of blocks.
    fn made_by(&self, block: &Body, context: &Context) -> Result<Vec<Node>, Node> {
        if block.kind != "dynamic" {
            return Ok(vec![self.body(block, context)]);
        }
        let (Some(collection), Some(content)) =
            (self.argument(block, "for_each", context), block.blocks_of("content").next())
        else {
            return Err(symbol::invalid(block.label(0), "a dynamic block needs for_each and content"));
        };
        let pairs = values::pairs(&collection)
            .ok_or_else(|| not_iterable(&collection).reached_by(Some(block.at.clone())))?;
        let iterator = block
            .attribute("iterator")
            .and_then(|name| name.expression.as_variable())
            .map_or(block.label(0), |name| name.as_str());
        let made = pairs.into_iter().map(|(index, key, value)| {
            let round = Round { collection: collection.clone(), index, block: block.at.clone() };
            let inner = context.binding(iterator, Node::object([("key", key), ("value", value)]));
            self.body(content, &inner).with(|lineage| lineage.round = Some(round))
        });
        Ok(made.collect())
    }

    pub(super) fn describe_targets(&self) {
        for instance in self.identified.take() {
            let Instance { block, context, .. } = &*instance;
            let argument = |name: &&str| {
                let blocks =
                    || block.blocks_of(name).next().map(|child| Node::list([self.body(child, context)]));
                Some((name.to_string(), self.argument(block, name, context).or_else(blocks)?))
            };
            let ignored =
                block.blocks_of("lifecycle").filter_map(|lifecycle| lifecycle.attribute("ignore_changes"));
            let ignored =
                ignored.map(|names| ("ignore_changes".to_owned(), Node::text(names.expression.to_string())));
            let node =
                Node::object(self.interest.target_arguments.iter().filter_map(argument).chain(ignored));
            let declared = Declared {
                address: instance.address.clone(),
                kind: block.label(0).to_owned(),
                node,
                doubt: None,
            };
            self.ledger.found.borrow_mut().targets.push(declared);
        }
    }

    /// The other resources of these modules, and the arguments of the other modules that they call.
    pub(super) fn others(&self, scopes: &[Rc<Scope>]) -> Vec<(String, Node)> {
        let mut others = Vec::new();
        for scope in scopes {
            for name in &scope.module.order {
                let block = &scope.module.blocks[name];
                if ["resource", "module"].contains(&block.kind.as_str()) && !self.is_on_the_way(block, scope)
                {
                    let how_many = ["count", "for_each"]
                        .into_iter()
                        .filter_map(|name| self.argument(block, name, &scope.context()));
                    let bodies = self
                        .instances_of(name, scope)
                        .into_iter()
                        .map(|instance| self.body(block, &instance.context));
                    others.push((format!("{}{name}", scope.prefix), Node::list(bodies.chain(how_many))));
                }
            }
        }
        others
    }
}
