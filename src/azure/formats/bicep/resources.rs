//! Resources and modules: their instances, their ids and outputs, and the walk that finds the settings among them.

use std::rc::Rc;

use super::expressions::{index, unusable};
use super::{Context, Evaluator, Given, SETTING_TYPE, Scope};
use crate::azure::formats::arm::functions;
use crate::azure::symbolic::{GROUP, SUBSCRIPTION};
use crate::finding::unresolved::Cause;
use crate::source::bicep::{Declaration, Deployed, Form, What};
use crate::source::files::{self, Files};
use crate::source::json::{Kind, Location, Node};
use crate::source::{Declared, MOST_COPIES, symbol};
use crate::words::quoted;

pub struct Instance {
    address: String,
    declaration: Rc<Declaration>,
    context: Context,
    /// The resource inside which it is declared.
    outer: Option<Rc<Instance>>,
    /// Set if it stands for an unknown number of instances.
    doubt: Option<Cause>,
}

/// The ending of the unknown value that stands for a module's outputs.
const OUTPUTS: &str = ".outputs";

fn deployed(declaration: &Declaration) -> Option<&Deployed> {
    if let What::Resource(deployed) | What::Module(deployed) = &declaration.what {
        Some(deployed)
    } else {
        None
    }
}

fn is_setting(declaration: &Declaration) -> bool {
    let is_of_type = |resource: &Deployed| {
        resource.source.split('@').next().is_some_and(|kind| kind.eq_ignore_ascii_case(SETTING_TYPE))
    };
    matches!(&declaration.what, What::Resource(resource) if is_of_type(resource) && !resource.is_existing)
}

/// The local files that one file has as modules.
pub fn called_files(files: &Files, path: &str) -> Vec<String> {
    let loaded = files.open(path).ok().filter(|loaded| loaded.file.text.contains("module"));
    let Some(program) = loaded.and_then(|loaded| loaded.bicep().ok()) else { return Vec::new() };
    let called = |declaration: &Rc<Declaration>| match &declaration.what {
        What::Module(module) if !module.source.contains(':') => {
            Some(files::join(files::folder_of(path), &module.source))
        }
        _ => None,
    };
    program.declarations.iter().filter_map(called).collect()
}

impl Instance {
    fn deployed(&self) -> &Deployed {
        deployed(&self.declaration).expect("only a resource or a module has instances")
    }

    fn is_module(&self) -> bool {
        matches!(self.declaration.what, What::Module(_))
    }

    fn resource_type(&self) -> String {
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
        match self.rounds(looped, context) {
            Ok(rounds) if rounds.len() > MOST_COPIES as usize => {
                self.ledger.fail(format!("{name} has more than {MOST_COPIES} instances."))
            }
            Ok(rounds) => Node::list(
                rounds
                    .into_iter()
                    .enumerate()
                    .map(|(number, (_, inner))| instance(format!("{name}[{number}]"), inner, None)),
            ),
            Err(_) => {
                let list = self.evaluate(&looped.over, context);
                let first = if list.cause().is_some() {
                    functions::access(&list, &index(0))
                } else {
                    unusable("a loop", &list)
                };
                let doubt = first.cause().cloned();
                instance(
                    name,
                    context.binding([&looped.item].into_iter().chain(&looped.index), [first, index(0)]),
                    doubt,
                )
            }
        }
    }

    fn instance_in(&self, value: &Node) -> Option<Rc<Instance>> {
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
        found.unwrap_or_else(|| symbol::invalid(name, "the resource has no such child"))
    }

    fn declared(&self, instance: &Instance, name: &str) -> Option<Node> {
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

    fn id(&self, instance: &Rc<Instance>) -> Node {
        let parent = instance.outer.clone().or_else(|| self.instance_in(&self.declared(instance, "parent")?));
        let (kind, name) = (
            instance.resource_type(),
            self.declared(instance, "name")
                .unwrap_or_else(|| symbol::invalid("name", "the resource has none")),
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
    fn place_of(&self, instance: &Instance) -> [Node; 2] {
        let [subscription, group] = match &instance.context.scope.given {
            Given::ByModule(call) => self.place_of(call),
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
            let What::Output(value) = &scope.program.find(name, true)?.what else { return None };
            Some(self.evaluate(value, &scope.context()))
        };
        self.ledger.remembered(&address, || work().unwrap_or_else(|| symbol::deployed(&address)))
    }

    fn local_path(&self, module: &Deployed, scope: &Scope) -> Option<String> {
        (module.source.ends_with(".bicep") && !module.source.contains(':'))
            .then(|| self.path_from(scope, &module.source))
    }

    /// `None` for a module that is remote, missing or unreadable.
    fn called_by(&self, call: &Rc<Instance>) -> Option<Rc<Scope>> {
        let path = self.local_path(call.deployed(), &call.context.scope)?;
        let callers = std::iter::successors(Some(call), |call| {
            if let Given::ByModule(outer) = &call.context.scope.given { Some(outer) } else { None }
        });
        if callers.enumerate().any(|(depth, call)| {
            self.files.get(call.context.scope.file).path == path || depth > crate::limits::NESTING
        }) {
            self.ledger
                .fail(format!("Modules call each other in a circle: {} leads back to {path}.", call.address));
            return None;
        }
        self.scope(&path, format!("{}.", call.address), Given::ByModule(call.clone())).ok()
    }

    /// Told from the text, so that a module which holds no setting is never worked out.
    fn leads_to_setting(&self, path: &str) -> bool {
        let (mut open, mut seen) = (vec![path.to_owned()], std::collections::HashSet::new());
        while let Some(next) = open.pop() {
            let known = self.leads_to_setting.borrow().get(&next).copied();
            if known == Some(false) || !seen.insert(next.clone()) {
                continue;
            }
            if known == Some(true) || self.files.open(&next).is_ok_and(|loaded| loaded.mentions(SETTING_TYPE))
            {
                self.leads_to_setting.borrow_mut().insert(path.to_owned(), true);
                return true;
            }
            open.extend(called_files(self.files, &next));
        }
        self.leads_to_setting.borrow_mut().extend(seen.into_iter().map(|path| (path, false)));
        false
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
            let declared = Declared {
                address: instance.address.clone(),
                kind: instance.resource_type(),
                node,
                doubt: None,
            };
            self.ledger.found.borrow_mut().targets.push(declared);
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
