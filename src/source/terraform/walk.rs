//! The walk from the root module down, which finds the policies.

use std::rc::Rc;

use super::Lifecycle;
use super::module::is_code;
use super::resources::Instance;
use super::sources::{self, source_of};
use super::{Evaluator, Scope, glance};
use crate::source::hcl::Body;
use crate::source::json::Node;
use crate::source::{Call, Declared, Glance, Obstacle};

impl Evaluator<'_> {
    fn is_worth_entering(&self, folder: &str) -> bool {
        self.ledger.is_worth_entering(folder, |folder| {
            let mut whole = Glance::default();
            for path in self.files.list(folder).iter().filter(|path| is_code(path)) {
                whole.add(glance(self.files, path, self.interest));
            }
            whole
        })
    }

    fn instances_of(&self, name: &str, scope: &Rc<Scope>) -> Vec<Rc<Instance>> {
        let (root, rest) = name.split_once('.').unwrap_or_default();
        let all = self.reference(root, rest, scope);
        [&all].into_iter().chain(all.children()).filter_map(|value| self.instance_in(value)).collect()
    }

    fn is_on_the_way(&self, block: &Body, scope: &Scope) -> bool {
        match block.kind.as_str() {
            "resource" => {
                let own_type = block.attribute("type").map(|own| own.expression.to_string());
                (self.interest.is_wanted)(block.label(0), &own_type.unwrap_or_default())
            }
            "module" => {
                self.folder_called_by(block, scope).is_ok_and(|folder| self.is_worth_entering(&folder))
            }
            _ => false,
        }
    }

    /// Finds the resources of interest in a module, and in those that it calls. `visited` gets each of them.
    pub(super) fn collect(&self, scope: &Rc<Scope>, doubt: Option<&Node>, visited: &mut Vec<Rc<Scope>>) {
        visited.push(scope.clone());
        scope.module.broken.iter().for_each(|fault| self.ledger.unreadable(fault.clone()));
        for name in scope.module.order.iter().take_while(|_| !self.ledger.has_failed()) {
            let block = &scope.module.blocks[name];
            if !self.is_on_the_way(block, scope) {
                continue;
            }
            let instances = self.instances_of(name, scope);
            if instances.is_empty() {
                self.ledger.absence(format!("{}{name}", scope.prefix), &block.at);
            }
            for instance in instances {
                let doubt = instance.doubt.as_ref().or(doubt);
                if block.kind == "resource" {
                    self.declare(&instance, doubt);
                } else if let Some(inner) = self.called_by(&instance) {
                    self.check_arguments(block, &inner);
                    self.collect(&inner, doubt, visited);
                }
            }
        }
    }

    fn check_arguments(&self, call: &Body, called: &Scope) {
        let variables = called
            .module
            .blocks
            .values()
            .filter(|block| block.kind == "variable")
            .map(|block| block.label(0));
        let declared: Vec<&str> =
            variables.chain(["source", "version", "count", "for_each", "providers", "depends_on"]).collect();
        let given = call.attributes.iter().filter(|_| called.module.broken.is_empty());
        self.ledger.undeclared_arguments(given.map(|own| (own.name.as_str(), &own.at)), &declared);
    }

    fn declare(&self, instance: &Instance, doubt: Option<&Node>) {
        let block = &instance.block;
        let node = self.body(block, &instance.context).with(|lineage| lineage.round = instance.round.clone());
        let declared = Declared {
            doubt: doubt.cloned(),
            lifecycle: Some(Lifecycle::of(block)),
            ..Declared::new(&instance.address, block.label(0), node)
        };
        self.ledger.found.borrow_mut().resources.push(declared);
    }

    /// The data sources that the policies have asked about.
    pub(super) fn describe_lookups(&self) {
        let asked: Vec<Rc<Instance>> =
            self.instances.borrow().values().filter(|own| own.block.kind == "data").cloned().collect();
        for instance in asked {
            self.ledger.lookup(&instance.address, &self.body(&instance.block, &instance.context));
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
            let ignored = Node::list(Lifecycle::of(block).ignored.into_iter().map(Node::text));
            let ignored = [("ignore_changes".to_owned(), ignored)];
            let node =
                Node::object(self.interest.target_arguments.iter().filter_map(argument).chain(ignored));
            self.ledger.target(&instance.address, block.label(0), node);
        }
    }

    /// The calls of these modules that cannot be followed, and on request all else that they deploy.
    pub(super) fn describe_surroundings(&self, scopes: &[Rc<Scope>]) {
        for scope in scopes {
            for name in &scope.module.order {
                let block = &scope.module.blocks[name];
                if !["resource", "module"].contains(&block.kind.as_str()) || self.is_on_the_way(block, scope)
                {
                    continue;
                }
                let obstacle = if block.kind == "module" {
                    self.folder_called_by(block, scope).err()
                } else {
                    // A template may come from a file of its own.
                    let template = self
                        .argument(block, "template_content", &scope.context())
                        .and_then(|own| own.scalar());
                    let text = self.files.text_at(&block.at) + &template.unwrap_or_default();
                    (self.interest.is_embedded_in)(&text).then_some(Obstacle::Embedded)
                };
                if obstacle.is_none() && !self.ledger.scrutiny.has_others {
                    continue;
                }
                let address = format!("{}{name}", scope.prefix);
                let instances = self.instances_of(name, scope);
                let own = |instance: &Rc<Instance>| {
                    (instance.address[address.len()..].to_owned(), self.body(block, &instance.context))
                };
                let arguments = match &instances.iter().map(own).collect::<Vec<_>>()[..] {
                    [(_, only)] => only.clone(),
                    several => Node::object(several.to_vec()),
                };
                let mut found = self.ledger.found.borrow_mut();
                found.others.push((address.clone(), arguments.clone()));
                if let Some(obstacle) = obstacle.filter(|_| !instances.is_empty()) {
                    let source = sources::shown(source_of(block));
                    found.calls.push(Call { address, source, at: block.at.clone(), obstacle, arguments });
                }
            }
        }
    }
}
