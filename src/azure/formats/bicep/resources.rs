//! Resources and modules: their instances, their ids and their properties.

use std::rc::Rc;

use super::{Context, Evaluator, Giver, SETTING_TYPE, Scope};
use crate::azure::formats::arm::functions::{self, index, unusable};
use crate::azure::symbolic::{GROUP, SUBSCRIPTION};
use crate::message::Flaw;
use crate::message::Trouble;
use crate::source::bicep::{Declaration, Deployed, Form, What};
use crate::source::json::{Kind, Location, Node};
use crate::source::{MOST_COPIES, symbol};

pub struct Instance {
    pub(super) address: String,
    pub(super) declaration: Rc<Declaration>,
    pub(super) context: Context,
    /// The resource inside which it is declared.
    outer: Option<Rc<Instance>>,
    /// If it stands for an unknown number of instances, what that number depends on.
    pub(super) doubt: Option<Node>,
}

/// The ending of the unknown value that stands for a module's outputs.
const OUTPUTS: &str = ".outputs";

pub(super) fn deployed(declaration: &Declaration) -> Option<&Deployed> {
    if let What::Resource(deployed) | What::Module(deployed) = &declaration.what {
        Some(deployed)
    } else {
        None
    }
}

pub(super) fn is_setting(declaration: &Declaration) -> bool {
    let is_of_type = |resource: &Deployed| {
        resource.source.split('@').next().is_some_and(|kind| kind.eq_ignore_ascii_case(SETTING_TYPE))
    };
    matches!(&declaration.what, What::Resource(resource) if is_of_type(resource) && !resource.is_existing)
}

impl Instance {
    pub(super) fn deployed(&self) -> &Deployed {
        deployed(&self.declaration).expect("only a resource or a module has instances")
    }

    pub(super) fn is_module(&self) -> bool {
        matches!(self.declaration.what, What::Module(_))
    }

    pub(super) fn resource_type(&self) -> String {
        let own = self.deployed().source.split('@').next().unwrap_or_default();
        self.outer
            .as_ref()
            .filter(|_| !own.contains('.'))
            .map_or(own.to_owned(), |outer| format!("{}/{own}", outer.resource_type()))
    }

    pub(super) fn parameters_at(&self) -> Option<Location> {
        let parameters =
            self.deployed().property("params").filter(|parameters| parameters.is_plain_object())?;
        Some(self.context.scope.at(&parameters.range))
    }
}

impl Evaluator<'_> {
    /// One instance, or a list of them.
    pub(super) fn expanded(
        &self,
        declaration: &Rc<Declaration>,
        context: &Context,
        outer: Option<&Rc<Instance>>,
    ) -> Node {
        let name = outer.map_or(context.scope.prefix.clone(), |outer| format!("{}::", outer.address))
            + &declaration.name;
        let instance = |address: String, context: Context, doubt| {
            let instance = Instance {
                address: address.clone(),
                declaration: declaration.clone(),
                context,
                outer: outer.cloned(),
                doubt,
            };
            self.instances.borrow_mut().insert(symbol::marked(&address), Rc::new(instance));
            self.ledger.metered(|| symbol::deployed(&address))
        };
        let Some(looped) = deployed(declaration).and_then(|deployed| deployed.looped.as_ref()) else {
            return instance(name, context.clone(), None);
        };
        let mut list = self.evaluate(&looped.over, context);
        if list.is_list() && list.items().is_empty() && self.ledger.scrutiny.is_switched_on {
            list = symbol::deployed(&format!("the list of {name}"));
        }
        match Some(context.rounds(looped, &list)).filter(|_| list.is_list()) {
            Some(rounds) if rounds.len() > MOST_COPIES as usize => {
                self.ledger.fail(Trouble::TooManyInstances(name, MOST_COPIES))
            }
            Some(rounds) => Node::list(
                rounds
                    .into_iter()
                    .enumerate()
                    .map(|(number, inner)| instance(format!("{name}[{number}]"), inner, None)),
            ),
            None => {
                let first = if list.cause().is_some() {
                    functions::access(&list, &index(0))
                } else {
                    unusable("a loop", &list)
                };
                let doubt = Some(first.clone());
                instance(name, context.round(looped, [first, index(0)]), doubt)
            }
        }
    }

    pub(super) fn instance_in(&self, value: &Node) -> Option<Rc<Instance>> {
        let Kind::Unknown { expression, .. } = &*value.kind else { return None };
        self.instances.borrow().get(expression).cloned()
    }

    pub(super) fn is_instance(&self, value: &Node) -> bool {
        self.instance_in(value).is_some()
    }

    pub(super) fn child(&self, parent: &Node, name: &str) -> Node {
        let found = self.instance_in(parent).and_then(|parent| {
            let child = parent.deployed().children.iter().find(|child| child.name == name)?.clone();
            Some(self.ledger.remembered(&format!("{}::{name}", parent.address), || {
                self.expanded(&child, &parent.context, Some(&parent))
            }))
        });
        found.unwrap_or_else(|| symbol::invalid(name, Flaw::NoMember))
    }

    pub(super) fn declared(&self, instance: &Instance, name: &str) -> Option<Node> {
        let written = instance.deployed().property(name)?;
        Some(self.ledger.remembered(&format!("{}:{name}", instance.address), || {
            self.evaluate(written, &instance.context)
        }))
    }

    /// `None` if `base` is neither a resource, nor a module, nor its outputs.
    pub(super) fn property(&self, base: &Node, key: &Node) -> Option<Node> {
        let instance = self.instance_in(base)?;
        let Some(name) = key.str() else { return instance.doubt.is_some().then(|| base.clone()) };
        if symbol::shown(base)?.ends_with(&format!("{OUTPUTS}›")) {
            return Some(self.output(&instance, name));
        }
        let address = format!("{}.{name}", instance.address);
        let known = match name {
            "outputs" if instance.is_module() => {
                self.instances.borrow_mut().insert(symbol::marked(&address), instance);
                None
            }
            "id" if !instance.is_module() => Some(self.ledger.remembered(&address, || self.id(&instance))),
            "type" => Some(Node::text(instance.resource_type())),
            "name" | "location" => self.declared(&instance, name),
            _ => None,
        };
        Some(known.unwrap_or_else(|| symbol::deployed(&address)))
    }

    pub(super) fn id(&self, instance: &Rc<Instance>) -> Node {
        let parent = instance.outer.clone().or_else(|| self.instance_in(&self.declared(instance, "parent")?));
        let (kind, name) = (
            instance.resource_type(),
            self.declared(instance, "name").unwrap_or_else(|| symbol::invalid("name", Flaw::NoMember)),
        );
        self.identified.borrow_mut().extend((!instance.deployed().is_existing).then(|| instance.clone()));
        if let Some(parent) = parent {
            let parent = self.ledger.remembered(&format!("{}.id", parent.address), || self.id(&parent));
            return functions::call(
                "concat",
                &[parent, Node::text(format!("/{}/", kind.rsplit('/').next().unwrap_or_default())), name],
            );
        }
        let names = match functions::symbolic(&name) {
            Some(text) => crate::azure::target::segments(&text).into_iter().map(Node::text).collect(),
            None => vec![name],
        };
        functions::call(
            "resourceId",
            &[self.place_of(instance).to_vec(), vec![Node::text(kind)], names].concat(),
        )
    }

    /// The subscription and the resource group that it goes to.
    pub(super) fn place_of(&self, instance: &Instance) -> [Node; 2] {
        let [subscription, group] = match &instance.context.scope.given {
            Giver::Module(call) => self.place_of(call),
            _ => [SUBSCRIPTION, GROUP].map(Node::text),
        };
        let Some(scope) = instance.deployed().property("scope") else { return [subscription, group] };
        let value = |expression| self.evaluate(expression, &instance.context);
        match &*scope.form {
            Form::Call(name, arguments) if name.ends_with("resourceGroup") => match &arguments[..] {
                [group] => [subscription, value(group)],
                [subscription, group] => [value(subscription), value(group)],
                _ => [subscription, group],
            },
            _ => {
                let scope = value(scope);
                [
                    subscription,
                    self.property(&scope, &Node::text("name"))
                        .unwrap_or_else(|| functions::access(&scope, &Node::text("name"))),
                ]
            }
        }
    }

    /// What a module's declaration gives for one parameter.
    pub(super) fn passed(&self, call: &Instance, name: &str) -> Option<Node> {
        let parameters = call.deployed().property("params")?;
        if parameters.is_plain_object() {
            return Some(self.evaluate(parameters.member(name)?, &call.context));
        }
        let all = self.declared(call, "params")?;
        if all.is_object() {
            all.get(name).cloned()
        } else {
            Some(functions::access(&all, &Node::text(name)))
        }
    }

    fn output(&self, call: &Rc<Instance>, name: &str) -> Node {
        let address = format!("{}{OUTPUTS}.{name}", call.address);
        let work = || {
            let scope = self.called_by(call)?;
            let output = scope.program.find(name, true)?;
            let What::Output(value) = &output.what else { return None };
            let value = self.evaluate(value, &scope.context());
            let is_secure = output.decorators.iter().any(|(decorator, _)| decorator == "secure");
            Some(if is_secure { self.ledger.hidden(&address, &value) } else { value })
        };
        self.ledger.remembered(&address, || work().unwrap_or_else(|| symbol::deployed(&address)))
    }

    /// `None` for a module that is remote, missing or unreadable.
    pub(super) fn called_by(&self, call: &Rc<Instance>) -> Option<Rc<Scope>> {
        let path = self
            .module_file(call.deployed(), &call.context.scope)
            .ok()
            .filter(|path| path.ends_with(".bicep"))?;
        let callers = std::iter::successors(Some(call), |call| {
            if let Giver::Module(outer) = &call.context.scope.given { Some(outer) } else { None }
        });
        if callers.enumerate().any(|(depth, call)| {
            self.files.get(call.context.scope.file).path == path || depth > crate::limits::NESTING
        }) {
            self.ledger.fail(Trouble::ModuleCircle { call: call.address.clone(), module: path });
            return None;
        }
        self.scope(&path, format!("{}.", call.address), Giver::Module(call.clone())).ok()
    }
}
