//! The walk from the root module down, which finds the policies.

use std::rc::Rc;

use super::module::{called_folders, folder_called_by, is_code, source_of};
use super::resources::Instance;
use super::{Evaluator, Scope};
use crate::finding::unresolved::Cause;
use crate::source::hcl::Body;
use crate::source::json::Node;
use crate::source::{Declared, Glance, files};
use crate::words::quoted;

impl Evaluator<'_> {
    fn leads_to_policy(&self, folder: &str) -> bool {
        self.ledger.leads_to_policy(folder, |folder| {
            let mut paths = self.files.list(folder);
            paths.retain(|path| is_code(path.trim_end_matches(".json")));
            if paths.iter().any(|path| self.names_a_kind(path)) {
                Glance::NamesAPolicy
            } else {
                Glance::Calls(paths.iter().flat_map(|path| called_folders(self.files, path)).collect())
            }
        })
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
            self.ledger.target(&instance.address, block.label(0), node);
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
