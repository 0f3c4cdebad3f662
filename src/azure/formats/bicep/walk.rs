//! The walk from the entry down through its modules, which finds the settings.

use super::resources::{Instance, called_files, deployed, is_setting};
use super::{Evaluator, SETTING_TYPE, Scope};
use crate::finding::unresolved::Cause;
use crate::source::bicep::{Declaration, What};
use crate::source::json::Node;
use crate::source::{Declared, Glance};
use crate::words::quoted;
use std::rc::Rc;

impl Evaluator<'_> {
    fn leads_to_setting(&self, path: &str) -> bool {
        self.ledger.leads_to_policy(path, |path| {
            if self.files.open(path).is_ok_and(|loaded| loaded.mentions(SETTING_TYPE)) {
                Glance::NamesAPolicy
            } else {
                Glance::Calls(called_files(self.files, path))
            }
        })
    }

    fn is_on_the_way(&self, declaration: &Declaration, scope: &Scope) -> bool {
        match &declaration.what {
            What::Module(module) => {
                self.local_path(module, scope).is_some_and(|path| self.leads_to_setting(&path))
            }
            _ => is_setting(declaration),
        }
    }

    fn instances_of(&self, declaration: &Declaration, scope: &Rc<Scope>) -> Vec<Rc<Instance>> {
        let all = self.named(&declaration.name, &scope.context());
        [&all].into_iter().chain(all.children()).filter_map(|value| self.instance_in(value)).collect()
    }

    /// Finds the settings in a file, and in its modules. `visited` gets each of them.
    pub(super) fn collect(&self, scope: &Rc<Scope>, doubt: Option<&Cause>, visited: &mut Vec<Rc<Scope>>) {
        visited.push(scope.clone());
        self.note_broken(scope);
        for declaration in scope.program.declarations.iter().take_while(|_| self.ledger.failure().is_ok()) {
            if !self.is_on_the_way(declaration, scope) {
                self.note_unread_module(declaration, scope);
                continue;
            }
            let mut is_deployed = false;
            for instance in self.instances_of(declaration, scope) {
                let condition = instance
                    .deployed()
                    .condition
                    .as_ref()
                    .map(|condition| self.evaluate(condition, &instance.context));
                if condition.as_ref().and_then(Node::boolean) == Some(false) && !self.regardless {
                    continue;
                }
                is_deployed = true;
                let doubt = instance.doubt.as_ref().or(condition.as_ref().and_then(Node::cause)).or(doubt);
                if !instance.is_module() {
                    let node = self.evaluate(&instance.deployed().body, &instance.context);
                    let declared = Declared {
                        address: instance.address.clone(),
                        kind: SETTING_TYPE.to_owned(),
                        node,
                        doubt: doubt.cloned(),
                    };
                    self.ledger.found.borrow_mut().resources.push(declared);
                } else if let Some(inner) = self.called_by(&instance) {
                    self.collect(&inner, doubt, visited);
                } else if let Some(Err(why)) =
                    self.local_path(instance.deployed(), scope).map(|path| self.files.open(&path)?.bicep())
                {
                    self.ledger.unreadable(why);
                }
            }
            if !is_deployed {
                let at = self.files.position(&scope.at(&declaration.range));
                self.ledger.absence(format!(
                    "With these values {}{}, at {at}, is not deployed.",
                    scope.prefix, declaration.name
                ));
            }
        }
    }

    fn note_broken(&self, scope: &Scope) {
        let loaded = self.files.get(scope.file);
        for broken in &scope.program.broken {
            let text = loaded.file.text[broken.range.clone()].to_ascii_lowercase();
            let called = loaded.file.text[broken.range.clone()]
                .split('\'')
                .skip(1)
                .step_by(2)
                .filter(|path| broken.keyword == "module" && path.ends_with(".bicep"));
            if text.contains(SETTING_TYPE)
                || called.into_iter().any(|path| self.leads_to_setting(&self.path_from(scope, path)))
            {
                self.ledger.unreadable(loaded.named(&broken.cause));
            } else {
                self.ledger.remark(format!("A declaration was passed over. {}", loaded.named(&broken.cause)));
            }
        }
    }

    fn note_unread_module(&self, declaration: &Declaration, scope: &Scope) {
        let What::Module(module) = &declaration.what else { return };
        let why = match self.local_path(module, scope) {
            Some(path) if self.files.open(&path).is_ok() => return,
            Some(_) => "which is not among the files",
            None if module.source.contains(':') => "which is not fetched",
            None => "which is a template that must be opened by itself",
        };
        self.ledger.remark(format!(
            "The module {}{} comes from {}, {why}, and may hold a setting.",
            scope.prefix,
            declaration.name,
            quoted(&module.source)
        ));
    }

    pub(super) fn describe_targets(&self) {
        for instance in self.identified.take() {
            let properties = instance.deployed().property("properties");
            let property = |name| Some((name, self.evaluate(properties?.member(name)?, &instance.context)));
            let own =
                ["name", "sku"].into_iter().filter_map(|name| Some((name, self.declared(&instance, name)?)));
            let node = Node::object(own.chain([(
                "properties",
                Node::object(["premiumMessagingPartitions", "sku"].into_iter().filter_map(property)),
            )]));
            self.ledger.target(&instance.address, &instance.resource_type(), node);
        }
    }

    /// The other resources of these files, and the parameters of their other modules.
    pub(super) fn others(&self, scopes: &[Rc<Scope>]) -> Vec<(String, Node)> {
        let mut others = Vec::new();
        for scope in scopes {
            for declaration in &scope.program.declarations {
                let Some(other) = deployed(declaration)
                    .filter(|other| !other.is_existing && !self.is_on_the_way(declaration, scope))
                else {
                    continue;
                };
                let bodies = self
                    .instances_of(declaration, scope)
                    .into_iter()
                    .map(|instance| self.evaluate(&other.body, &instance.context));
                others.push((format!("{}{}", scope.prefix, declaration.name), Node::list(bodies)));
            }
        }
        others
    }
}
