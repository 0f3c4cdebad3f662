//! The walk from the entry down through its modules, which finds the settings.

use std::rc::Rc;

use super::resources::{Instance, deployed, is_setting};
use super::sources::{glance, module_file, stand_in};
use super::{Evaluator, SETTING_TYPE, Scope, arm};
use crate::message::{Remark, Trouble};
use crate::source::bicep::{Declaration, Deployed, What};
use crate::source::files::folder_of;
use crate::source::json::Node;
use crate::source::{Call, Declared, Obstacle, symbol};

impl<'a> Evaluator<'a> {
    pub(super) fn module_file(&self, module: &Deployed, scope: &Scope) -> Result<String, Obstacle> {
        module_file(self.files, &module.source, &self.files.get(scope.file).path)
    }

    fn is_worth_entering(&self, path: &str) -> bool {
        self.ledger.is_worth_entering(path, |path| glance(self.files, path))
    }

    fn is_on_the_way(&self, declaration: &Declaration, scope: &Scope) -> bool {
        match &declaration.what {
            What::Module(module) => {
                self.module_file(module, scope).is_ok_and(|path| self.is_worth_entering(&path))
            }
            _ => is_setting(declaration),
        }
    }

    /// Those whose condition is not false, each with that condition if it is unknown.
    fn instances_of(
        &self,
        declaration: &Declaration,
        scope: &Rc<Scope>,
    ) -> Vec<(Rc<Instance>, Option<Node>)> {
        let all = self.named(&declaration.name, &scope.context());
        let with_condition = |instance: Rc<Instance>| {
            let condition =
                instance.deployed().condition.as_ref().map(|test| self.evaluate(test, &instance.context));
            let is_off = condition.as_ref().and_then(Node::boolean) == Some(false);
            let doubt = instance.doubt.clone().or(condition.filter(|condition| condition.cause().is_some()));
            (self.ledger.scrutiny.is_switched_on || !is_off).then_some((instance, doubt))
        };
        [&all]
            .into_iter()
            .chain(all.children())
            .filter_map(|value| self.instance_in(value))
            .filter_map(with_condition)
            .collect()
    }

    /// Finds the settings in a file, and in its modules. `visited` gets each of those that are Bicep.
    pub(super) fn collect(
        &self,
        scope: &Rc<Scope>,
        doubt: Option<&Node>,
        visited: &mut Vec<Rc<Scope>>,
        templates: &mut arm::Walk<'a>,
    ) {
        visited.push(scope.clone());
        self.note_broken(scope);
        let declarations = scope.program.declarations.iter().take_while(|_| !self.ledger.has_failed());
        for declaration in declarations.filter(|declaration| self.is_on_the_way(declaration, scope)) {
            let instances = self.instances_of(declaration, scope);
            if instances.is_empty() {
                self.ledger
                    .absence(format!("{}{}", scope.prefix, declaration.name), &scope.at(&declaration.range));
            }
            for (instance, own_doubt) in instances {
                let doubt = own_doubt.as_ref().or(doubt);
                if instance.is_module() {
                    self.enter(&instance, doubt, visited, templates);
                } else {
                    let node = self.evaluate(&instance.deployed().body, &instance.context);
                    let declared = Declared {
                        doubt: doubt.cloned(),
                        ..Declared::new(&instance.address, SETTING_TYPE, node)
                    };
                    self.ledger.found.borrow_mut().resources.push(declared);
                }
            }
        }
    }

    fn enter(
        &self,
        call: &Rc<Instance>,
        doubt: Option<&Node>,
        visited: &mut Vec<Rc<Scope>>,
        templates: &mut arm::Walk<'a>,
    ) {
        let (module, caller) = (call.deployed(), &call.context.scope);
        let Some(loaded) = self.module_file(module, caller).ok().and_then(|path| self.files.open(&path).ok())
        else {
            return;
        };
        if stand_in(self.files, &module.source, &self.files.get(caller.file).path).as_ref()
            == Some(&loaded.path)
        {
            let folder = folder_of(&loaded.path).to_owned();
            self.ledger.remark(Remark::StandInModule { address: call.address.clone(), folder });
        }
        let entered = if loaded.path.ends_with(".bicep") {
            loaded.bicep().map(|_| {
                self.called_by(call)
                    .into_iter()
                    .for_each(|inner| self.collect(&inner, doubt, visited, templates))
            })
        } else {
            self.ledger.needs(loaded.id);
            let parameters = self.declared(call, "params").unwrap_or_else(|| Node::object::<&str>([]));
            let destination = self.place_of(call).iter().map(symbol::code).collect();
            let declared = Declared {
                doubt: doubt.cloned(),
                destination,
                ..Declared::new(&call.address, "", parameters)
            };
            loaded.json().map(|template| templates.module(&template, declared, call.parameters_at()))
        };
        entered.unwrap_or_else(|fault| self.ledger.unreadable(fault));
    }

    fn note_broken(&self, scope: &Scope) {
        let loaded = self.files.get(scope.file);
        for broken in &scope.program.broken {
            let fault = Trouble::Syntax(broken.cause.clone()).in_file(&loaded.path);
            let text = loaded.file.text[broken.range.clone()].to_ascii_lowercase();
            if text.contains(SETTING_TYPE) || broken.keyword == "module" {
                self.ledger.unreadable(fault);
            } else {
                self.ledger.remark(Remark::PassedOver(fault));
            }
        }
    }

    pub(super) fn describe_targets(&self) {
        for instance in self.identified.take() {
            let properties = instance.deployed().property("properties");
            let property = |name| Some((name, self.evaluate(properties?.member(name)?, &instance.context)));
            let own =
                ["name", "sku"].into_iter().filter_map(|name| Some((name, self.declared(&instance, name)?)));
            let node = Node::object(own.chain([(
                "properties",
                Node::object(crate::azure::formats::arm::TARGET_PROPERTIES.into_iter().filter_map(property)),
            )]));
            self.ledger.target(&instance.address, &instance.resource_type(), node);
        }
    }

    /// The modules of these files that cannot be followed, and on request all else that they deploy.
    pub(super) fn describe_surroundings(&self, scopes: &[Rc<Scope>]) {
        for scope in scopes {
            for declaration in &scope.program.declarations {
                let is_other =
                    |other: &&Deployed| !other.is_existing && !self.is_on_the_way(declaration, scope);
                let Some(other) = deployed(declaration).filter(is_other) else { continue };
                let is_module = matches!(declaration.what, What::Module(_));
                let obstacle = is_module.then(|| self.module_file(other, scope).err()).flatten();
                if obstacle.is_none() && !self.ledger.scrutiny.has_others {
                    continue;
                }
                let address = format!("{}{}", scope.prefix, declaration.name);
                let own = |(instance, _): (Rc<Instance>, _)| {
                    let value = if is_module {
                        self.declared(&instance, "params")
                    } else {
                        Some(self.evaluate(&other.body, &instance.context))
                    };
                    (instance.address[address.len()..].to_owned(), value.unwrap_or_else(Node::null))
                };
                let mut members: Vec<(String, Node)> =
                    match &self.instances_of(declaration, scope).into_iter().map(own).collect::<Vec<_>>()[..]
                    {
                        [] => continue,
                        [(_, only)] if only.is_object() => only
                            .entries()
                            .iter()
                            .map(|entry| (entry.key.clone(), entry.value.clone()))
                            .collect(),
                        several => several.to_vec(),
                    };
                members.push(("source".to_owned(), Node::text(&other.source)));
                let (arguments, mut found) = (Node::object(members), self.ledger.found.borrow_mut());
                found.others.push((address.clone(), arguments.clone()));
                if let Some(obstacle) = obstacle {
                    let (source, at) = (other.source.clone(), scope.at(&declaration.range));
                    found.calls.push(Call { address, source, at, obstacle, arguments });
                }
            }
        }
    }
}
